#include "core/scattering/data/units.h"

#include <QHash>
#include <QRegularExpression>

namespace farfield {

std::optional<double> reciprocalLength(const QString& unit) {
    static const QRegularExpression decoration(R"([\s^{}()\[\]$\\*_])");
    static const QRegularExpression reciprocal(R"(^(?:(?:1?/|per|inv(?:erse)?)(.+)|(.+)[-\x{2212}]1)$)");
    // U+FFFD is what becomes of an Å that was not saved as Unicode.
    static const QHash<QString, double> lengths{{"a", 1},    {"aa", 1},         {"å", 1},          {"\uFFFD", 1},
                                                {"ang", 1},  {"angstrom", 1},   {"ångström", 1},   {"pm", .01},
                                                {"nm", 10},  {"nanometer", 10}, {"nanometre", 10}, {"um", 1e4},
                                                {"μm", 1e4}, {"mm", 1e7},       {"cm", 1e8},       {"m", 1e10}};

    // Compatibility normalisation turns superscripts, the ångström sign and the micro sign into plain letters.
    const auto match = reciprocal.match(unit.normalized(QString::NormalizationForm_KC).toLower().remove(decoration));
    QString length = match.captured(1) + match.captured(2);
    if (length.size() > 3 && length.endsWith('s')) length.chop(1);
    const auto found = lengths.find(length);
    return found == lengths.end() ? std::nullopt : std::optional(*found);
}

const QStringList& qUnitNames() {
    static const QStringList names{"1/Å", "1/nm", "1/μm", "1/cm", "1/m"};
    return names;
}

const QStringList& intensityUnitNames() {
    static const QStringList names{"1/cm", "1/mm", "1/m", "counts"};
    return names;
}

}  // namespace farfield
