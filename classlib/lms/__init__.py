"""Downloads from a learning management system, and the uploads that go back to it."""
