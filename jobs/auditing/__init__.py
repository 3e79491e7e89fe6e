"""The stages of the audit, which `jobs/audit.py` puts in order."""
