"""Heat, anneal and repair for proteins. Nothing here touches a file."""
