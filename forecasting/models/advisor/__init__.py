"""The two-stage neural method selector of Venkatachalam and Sohl (1999)."""
