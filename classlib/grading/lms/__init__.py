"""From a learning management system's download to submitted/, and from marks to its upload."""
