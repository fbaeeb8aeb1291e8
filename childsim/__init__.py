"""childsim: an agent-based simulator of language learning."""

__version__ = "0.1.0"
