#include "app/scattering/plots/particle_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QQuaternion>
#include <QtMath>
#include <algorithm>

#include "app/scattering/plots/panel.h"
#include "app/scattering/state_store.h"
#include "core/error.h"
#include "core/scattering/workbench/orientation.h"

namespace farfield {
namespace {

constexpr int kJitterSamples = 160;
constexpr float kAxisReach = 1.3F;

using SeenAxes = std::array<QVector3D, 3>;

/// From the laboratory to the viewer, who stands beside the detector and sees qx to the right and qy up, as in the map.
QQuaternion camera() {
    return QQuaternion::fromAxisAndAngle(1, 0, 0, 18) * QQuaternion::fromAxisAndAngle(0, 1, 0, 52);
}

QVector3D seen(const Vector3& v) {
    return camera().rotatedVector(QVector3D(float(v[0]), float(v[1]), float(v[2])));
}

SeenAxes seenAxes(const std::array<Vector3, 3>& axes) {
    return {seen(axes[0]), seen(axes[1]), seen(axes[2])};
}

QColor withAlpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

/// Draws in the viewer's frame, in which the largest semi-axis is 1.
class Drawing {
public:
    Drawing(QPainter& painter, QRect rect, Look look)
        : m_painter(painter),
          m_look(std::move(look)),
          m_centre(QRectF(rect).center()),
          m_unit(std::min(rect.width() / 4.1, rect.height() / 2.9)) {}

    void incomingBeam() { line(seen({0, 0, -2.3}), {}, QPen(m_look.model, 2)); }

    void outgoingBeam(float from) {
        const QVector3D beam = seen({0, 0, 1});
        const QVector3D end = beam * 1.75F;
        line(beam * from, end, QPen(m_look.model, 2));
        const QVector3D back = end - beam * 0.22F;
        const QVector3D side = seen({0, 0.08, 0});
        m_painter.setBrush(m_look.model);
        m_painter.drawPolygon(QPolygonF({at(end), at(back + side), at(back - side)}));
        label(seen({0, 0.25, -1.95}), QObject::tr("beam"), m_look.model);
        const QColor ink = withAlpha(m_look.text, 170);
        for (const auto& [direction, name] :
             {std::pair(seen({0.55, 0, 0}), "qx"), std::pair(seen({0, 0.5, 0}), "qy")}) {
            line(end, end + direction, QPen(ink, 1));
            label(end + direction * 1.4F, name, ink);
        }
    }

    /// `semiAxes` are conjugate vectors; the outline is the ellipse with their projections' second moments.
    void ellipsoid(const SeenAxes& semiAxes, const QColor& colour, int alpha) {
        double xx = 1e-4, xy = 0, yy = 1e-4;
        for (const QVector3D& axis : semiAxes) {
            xx += axis.x() * axis.x();
            xy -= axis.x() * axis.y();
            yy += axis.y() * axis.y();
        }
        const double root = std::sqrt(xx * yy - xy * xy);
        const double scale = m_unit / std::sqrt(xx + yy + 2 * root);
        QRadialGradient light({0, 0}, 1, {-0.35, -0.45});
        light.setStops({{0, withAlpha(colour.lighter(190), alpha)},
                        {0.55, withAlpha(colour, alpha)},
                        {1, withAlpha(colour.darker(170), alpha)}});
        m_painter.save();
        m_painter.setTransform(
            {(xx + root) * scale, xy * scale, xy * scale, (yy + root) * scale, m_centre.x(), m_centre.y()}, true);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(light);
        m_painter.drawEllipse(QPointF(), 1, 1);
        m_painter.restore();
    }

    /// The visible halves of the three principal sections.
    void sections(const SeenAxes& semiAxes) {
        constexpr int kSteps = 24;
        m_painter.setPen(QPen(QColor(255, 255, 255, 110), 1));
        for (int first = 0; first < 3; ++first) {
            const QVector3D u = semiAxes[first];
            const QVector3D v = semiAxes[(first + 1) % 3];
            const float nearest = std::atan2(v.z() / v.lengthSquared(), u.z() / u.lengthSquared());
            QPolygonF arc;
            for (int step = 0; step <= kSteps; ++step) {
                const float angle = nearest + float(M_PI * (double(step) / kSteps - 0.5));
                arc << at(u * std::cos(angle) + v * std::sin(angle));
            }
            m_painter.drawPolyline(arc);
        }
    }

    /// The ends of the polar axis, and of its jittered copies, that lie behind the centre or before it.
    void axisEnds(const QVector3D& axis, float from, const std::vector<QVector3D>& jittered, bool inFront) {
        const auto end = [&](const QVector3D& direction) {
            return (direction.z() >= 0) == inFront ? direction : -direction;
        };
        line(end(axis) * from, end(axis) * kAxisReach, QPen(withAlpha(m_look.text, inFront ? 220 : 130), 1));
        QPolygonF dots;
        for (const QVector3D& direction : jittered) dots << at(end(direction) * kAxisReach);
        m_painter.setPen(QPen(withAlpha(m_look.accent(1), inFront ? 200 : 110), 2));
        m_painter.drawPoints(dots);
    }

private:
    QPointF at(const QVector3D& point) const { return m_centre + m_unit * QPointF(point.x(), -point.y()); }

    void line(const QVector3D& from, const QVector3D& to, const QPen& pen) {
        m_painter.setPen(pen);
        m_painter.drawLine(at(from), at(to));
    }

    void label(const QVector3D& where, const QString& text, const QColor& colour) {
        m_painter.setPen(colour);
        m_painter.drawText(QRectF(at(where), QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
    }

    QPainter& m_painter;
    Look m_look;
    QPointF m_centre;
    double m_unit;
};

/// The polar axis under jitter, and for a triaxial particle that turns about it, the major equatorial axis too.
std::vector<QVector3D> jitteredAxes(const Particle& particle) {
    std::vector<QVector3D> directions;
    try {
        const bool spins = particle.find(u"psi") && particle.at("psi").dispersity.isActive();
        for (const Vector3& jitter : jitterSamples(particle, kJitterSamples)) {
            const auto axes = particleAxes(particle, jitter);
            directions.push_back(seen(axes[2]));
            if (spins) directions.push_back(seen(axes[1]));
        }
    } catch (const InputError&) {
        // An empty grid; the map says so.
    }
    return directions;
}

}  // namespace

ParticleView::ParticleView(StateStore& store) : m_store(store) {
    setObjectName("particle");
    setAccessibleName(tr("Particle"));
    setToolTip(tr("Drag to turn the particle. The dots show the spread of its axis."));
    setCursor(Qt::OpenHandCursor);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(150, 90);
    connect(&store, &StateStore::changed, this, [this, shown = store.state().particle]() mutable {
        if (std::exchange(shown, m_store.state().particle) != m_store.state().particle) update();
    });
}

void ParticleView::paintEvent(QPaintEvent*) {
    const Particle& particle = m_store.state().particle;
    const Look look = Look::forScreen(palette(), font());
    QPainter painter(this);
    painter.fillRect(rect(), look.background);
    painter.setRenderHint(QPainter::Antialiasing);

    const std::vector<Layer> layers = layersOf(particle);
    const double largest = std::max(std::ranges::max(layers.back().semiAxes), 1e-300);
    const SeenAxes axes = seenAxes(particleAxes(particle));
    const auto semiAxesOf = [&](const Layer& layer) {
        SeenAxes scaled = axes;
        for (int i = 0; i < 3; ++i) scaled[i] *= float(std::max(layer.semiAxes[i] / largest, 0.004));
        return scaled;
    };
    const SeenAxes outer = semiAxesOf(layers.back());
    float inverseSquare = 0;
    for (const QVector3D& axis : outer)
        inverseSquare += std::pow(QVector3D::dotProduct(seen({0, 0, 1}), axis) / axis.lengthSquared(), 2.0F);
    const std::vector<QVector3D> jittered = jitteredAxes(particle);

    Drawing drawing(painter, rect(), look);
    drawing.incomingBeam();
    drawing.axisEnds(axes[2], 0, jittered, false);
    if (layers.size() > 1) drawing.ellipsoid(semiAxesOf(layers.front()), look.accent(2), 255);
    drawing.ellipsoid(outer, look.accent(0), layers.size() > 1 ? 130 : 255);
    drawing.sections(outer);
    drawing.axisEnds(axes[2], outer[2].length(), jittered, true);
    drawing.outgoingBeam(1 / std::sqrt(inverseSquare));
}

void ParticleView::mousePressEvent(QMouseEvent* event) {
    m_store.endGesture();
    m_drag = [this, start = event->position(), before = particleAxes(m_store.state().particle)](QPointF pixel) {
        // A trackball: the side that faces the viewer follows the pointer.
        const QVector3D about(float(pixel.y() - start.y()), float(pixel.x() - start.x()), 0);
        const float degrees = about.length() * 180 / float(std::min(width(), height()));
        const QQuaternion turn = camera().conjugated() * QQuaternion::fromAxisAndAngle(about, degrees);
        std::array<Vector3, 3> axes{};
        for (int i = 0; i < 3; ++i) {
            const QVector3D turned = turn.rotatedVector(seen(before[i]));
            axes[i] = {turned.x(), turned.y(), turned.z()};
        }
        m_store.edit([&](ScatteringState& next) { setAxes(next.particle, axes, 0.1); }, "turn");
    };
}

void ParticleView::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag) m_drag(event->position());
}

void ParticleView::mouseReleaseEvent(QMouseEvent*) {
    m_drag = {};
    m_store.endGesture();
}

}  // namespace farfield
