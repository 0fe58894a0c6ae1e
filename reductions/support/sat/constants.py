"""The two constant literals. Variable 1 is true in every solver."""

TRUE = 1
FALSE = -1
