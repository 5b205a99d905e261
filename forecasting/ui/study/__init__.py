"""The sections of Identify, Models, Compare and Advisor."""
