#pragma once

#include <QIcon>

namespace farfield {

enum class Symbol {
    Open,
    Save,
    Undo,
    Redo,
    Home,
    Minibrot,
    Bookmark,
    Frame,
    Picture,
    Video,
    Panel,
    Add,
    Remove,
    Up,
    Down,
    Reverse,
    Dice
};

/// A line drawing in the colour of the text, sharp at any size.
QIcon iconOf(Symbol symbol);

}  // namespace farfield
