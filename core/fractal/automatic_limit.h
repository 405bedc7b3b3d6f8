#pragma once

#include <deque>
#include <functional>

#include "core/fractal/render_request.h"

namespace farfield {

/// Chooses iteration limits for a sequence of views, from a small probe picture of each.
class AutomaticLimit {
public:
    /// Renders the view at probeSize() with the given limit.
    using Probe = std::function<Field(std::int64_t limit)>;

    static QSize probeSize(QSize pictureSize);

    /// No pixel escapes much before `expected` iterations.
    std::int64_t choose(const Viewport& view, QSize size, std::int64_t expected, const Probe& probe);

private:
    bool continues(const Viewport& view) const;

    Viewport m_view;
    QSize m_size;
    std::deque<std::int64_t> m_recent;
};

}  // namespace farfield
