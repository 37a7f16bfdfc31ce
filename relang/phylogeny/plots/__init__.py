"""Pictures of trees and distances. Importing this package imports matplotlib."""

from relang.phylogeny.plots.matrix import plot_matrix
from relang.phylogeny.plots.tree import plot_tree
from relang.phylogeny.plots.wedges import Wedges

__all__ = ["Wedges", "plot_matrix", "plot_tree"]
