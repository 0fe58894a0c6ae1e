"""From a network to a plan. The layout knows no puzzle: it is told only which relations are on offer."""
