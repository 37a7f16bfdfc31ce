"""Trees apart from languages: joining, comparing, Newick and NEXUS."""
