#pragma once

#include <QStringList>
#include <map>
#include <memory>

#include "core/scattering/display/colour_map.h"
#include "core/scattering/display/curve_view.h"
#include "core/scattering/workbench/cut.h"
#include "core/scattering/workbench/selection.h"

namespace farfield {

class LoadedData;

/// What the user has set for one value or width, beyond the number itself.
struct VariableSettings {
    std::optional<Range> slider;
    std::optional<Range> bounds;
    bool isFree = false;

    bool operator==(const VariableSettings&) const = default;
};

struct CurveSettings {
    Range q{1e-3, 0.5};  ///< Sampled logarithmically, or evenly if it starts at 0.
    int points = 500;
    CurveView view = CurveView::LogLog;

    bool operator==(const CurveSettings&) const = default;
};

/// A particle whose curve stays in the plot for comparison.
struct FrozenCurve {
    QString name;
    Particle particle;

    bool operator==(const FrozenCurve&) const = default;
};

/// A minimum that a fit has found.
struct FittedParticle {
    Particle particle;
    QString title;
    QString report;  ///< Lines of plain text.

    bool operator==(const FittedParticle&) const = default;
};

/// What a figure or a table shows.
enum class Subject { Map, Curve };

/// Starts the name of the frozen curve that a fit leaves.
inline constexpr const char* kOtherMinimum = "Other minimum";
constexpr std::size_t kMostFrozenCurves = 6;
constexpr int kMostCurvePoints = 10'000'000;
constexpr double kLargestSliderEnd = 1e100;
/// Of the ranges shown, in 1/Å.
constexpr double kLargestQ = 1e3;

/// The whole scattering workspace as a value: what is saved, undone and handed to a worker.
struct ScatteringState {
    Particle particle;
    std::map<QString, VariableSettings> variables;  ///< By the variable's name, so that they outlast a change of model.
    std::vector<FrozenCurve> frozen;
    std::vector<FittedParticle> fits;  ///< Of the last fit: the best minimum, then that of the other shape.

    QGrid map = QGrid::square(512, 0.2);  ///< With a measured map, only the part of it that is in view.
    ColourScale colours;
    CurveSettings curve;
    Cut cut;
    Subject subject = Subject::Map;

    std::shared_ptr<const LoadedData> data;
    Selection selection;
    bool smeared = true;

    bool hasMapData() const;
    bool hasCurveData() const;
    /// Whether the curve is a cut through the map, and not the random-orientation average.
    bool showsCut() const { return hasMapData() || (!data && cut.kind != Cut::Kind::None); }
    VariableSettings settingsOf(const QString& variable) const;
    /// The free variables that the model has.
    QStringList freeNames() const;

    /// Brings the data, or none, into view and drops the selection made for earlier data.
    void setData(std::shared_ptr<const LoadedData> loaded);
    /// With the curve of its other minimum.
    void forgetFit();
    /// These fit the range of q to the data, or else to the particle.
    void resetMapRange();
    void resetCurveRange();
    /// A measured map always has a cut.
    void setCutKind(Cut::Kind kind);

    bool operator==(const ScatteringState&) const = default;
};

}  // namespace farfield
