"""Controls, tables and notices that several pages share."""
