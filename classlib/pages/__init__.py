"""HTML that the site, the feedback pages and the class report all need."""
