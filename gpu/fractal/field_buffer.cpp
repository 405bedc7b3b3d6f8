#include "gpu/fractal/field_buffer.h"

#include <QRect>

#include "core/large_memory.h"
#include "core/parallel.h"
#include "core/parallel_ranges.h"

namespace farfield {
namespace {

template <class T>
std::span<T> adopt(std::shared_ptr<const T[]>& owner, const std::shared_ptr<void>& memory, std::size_t count) {
    T* const first = static_cast<T*>(memory.get());
    owner = {memory, first};
    return {first, count};
}

template <class T>
void copyInto(std::shared_ptr<const T[]>& owner, std::span<T> values) {
    constexpr std::size_t kSlice = 1 << 18;
    const std::span<T> copy = adopt(owner, allocateLarge(values.size_bytes()), values.size());
    parallelRanges(values.size(), kSlice, [&](std::size_t begin, std::size_t end) {
        std::copy(values.begin() + begin, values.begin() + end, copy.begin() + begin);
    });
}

}  // namespace

FieldBuffer::FieldBuffer(Device& device, QSize size, std::int64_t limit, bool withDistances)
    : m_field{size, limit, {}, {}} {
    const std::size_t count = m_field.pixelCount();
    m_escapes = adopt(m_field.escapes, device.allocateHost(count * sizeof(Escape)), count);
    m_escapeBuffer = device.mirror("field", m_escapes);
    if (withDistances) m_distances = adopt(m_field.distances, device.allocateHost(count * sizeof(float)), count);
    m_distanceBuffer = device.mirror("distances", m_distances);
}

bool FieldBuffer::startFrom(const Field& known, QPoint shift) {
    const QRect common = QRect(QPoint(), m_field.size) & QRect(-shift, known.size);
    if (!known.escapes || common.isEmpty() || (m_field.distances && !known.distances)) {
        m_escapeBuffer->clear();
        return false;
    }
    parallelFor(m_field.size.height(), [&](std::size_t row) {
        const int y = int(row);
        std::fill_n(&m_escapes[m_field.indexOf(0, y)], m_field.size.width(), Escape());
        if (y < common.top() || y > common.bottom()) return;
        const std::size_t from = known.indexOf(common.left() + shift.x(), y + shift.y()),
                          to = m_field.indexOf(common.left(), y);
        std::transform(&known.escapes[from], &known.escapes[from] + common.width(), &m_escapes[to], [&](Escape escape) {
            const bool holds = escape.hasEscaped() ? escape.iterations() <= m_field.limit
                                                   : escape.isInterior() || known.limit >= m_field.limit;
            return holds ? escape : Escape();
        });
        if (m_field.distances) std::copy_n(&known.distances[from], common.width(), &m_distances[to]);
    });
    m_escapeBuffer->upload();
    m_distanceBuffer->upload();
    return true;
}

void FieldBuffer::download() {
    m_escapeBuffer->download();
    m_distanceBuffer->download();
}

Field FieldBuffer::snapshot() {
    download();
    Field copy = m_field;
    copyInto(copy.escapes, m_escapes);
    if (m_field.distances) copyInto(copy.distances, m_distances);
    return copy;
}

}  // namespace farfield
