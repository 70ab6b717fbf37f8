"""From triples to a graph of merged entities, and from that to other tools."""
