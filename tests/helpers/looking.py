"""What a picture shows."""

import subprocess
from xml.etree import ElementTree

import numpy as np
from common import program

from reductions.formats.pictures.drawing import Group, Placed

AWKWARD = ['<b>&"', "x_1%", r"\input{x}", "</script>", "$#^~--"]


def texts_of(markup):
    return [node.text for node in ElementTree.fromstring(markup).iter("{http://www.w3.org/2000/svg}text")]


def typeset(path):
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", path.name], cwd=path.parent, check=True
    )
    return subprocess.check_output([program("pdftotext"), "-layout", path.with_suffix(".pdf"), "-"], text=True)


def shapes(items, corner=(0, 0), tags=()):
    """Each shape with the corner of its drawing, and the tags of the groups round it."""
    for item in items:
        if isinstance(item, Group):
            yield from shapes(item.items, corner, (*tags, *item.tag.split()))
        elif isinstance(item, Placed):
            for point in np.reshape(item.points, (-1, 2)):
                yield from shapes(item.drawing.items, corner + point, tags)
        else:
            yield item, np.array(corner, float), tags
