#pragma once

#include <vector>

#include "core/fractal/field.h"
#include "core/fractal/render_request.h"
#include "gpu/fractal/layout.h"

namespace farfield {

/// Tiles that cover a field row by row.
std::vector<layout::Tile> plainTiles(QSize size);

/// Tiles that cover it on lattices of 8, 4, 2 and 1, each from `focus` outwards. The pixels around the focus come right
/// after the first lattice.
std::vector<layout::Tile> coarseToFineTiles(QSize size, QPointF focus);

/// Removes the tiles in which `field` has no pending pixel.
void dropFinishedTiles(std::vector<layout::Tile>& tiles, const Field& field);

}  // namespace farfield
