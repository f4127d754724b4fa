"""The Personal Singularity OS: a private assistant for one owner, on local models."""
