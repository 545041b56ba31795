"""Trees as data: their structure, notation, traversals and binary form."""
