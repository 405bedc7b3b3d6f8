#include "core/fractal/kalles_format.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>
#include <QStringTokenizer>
#include <QtMath>
#include <algorithm>

#include "core/error.h"
#include "core/fractal/formula/kalles_formula.h"

namespace farfield {
namespace {

/// One turn of the palette, in the units of IterDiv and ColorOffset; also the most colours.
constexpr int kSlots = 1024;

struct KallesMethod {
    int number;
    ColourMethod method;
    double turn;
};

constexpr KallesMethod kMethods[] = {{0, ColourMethod::Linear, kLinearTurn},
                                     {1, ColourMethod::SquareRoot, kSquareRootTurn},
                                     {3, ColourMethod::Logarithmic, kLogarithmicTurn},
                                     {7, ColourMethod::Distance, kDistanceTurn}};

class Keys {
public:
    explicit Keys(const QString& text) {
        for (const QStringView line : qTokenize(text, u'\n')) {
            const qsizetype colon = line.indexOf(':');
            if (colon <= 0) continue;
            const QString key = line.first(colon).trimmed().toString().toLower();
            const QStringView value = line.sliced(colon + 1).trimmed();
            if (!value.isEmpty() && !m_values.contains(key)) m_values.insert(key, value.toString());
            if (m_values.size() > kMostKeys) throw InputError(QString("it has more than %1 keys").arg(kMostKeys));
        }
    }

    bool has(const QString& key) const { return m_values.contains(key.toLower()); }
    QString text(const QString& key, const QString& otherwise = {}) const {
        return m_values.value(key.toLower(), otherwise);
    }

    double number(const QString& key, double otherwise = 0) const {
        if (!has(key)) return otherwise;
        bool isNumber = false;
        const double value = text(key).toDouble(&isNumber);
        if (!isNumber || !std::isfinite(value))
            throw InputError(QString("%1 is not a number: '%2'").arg(key, text(key).left(40)));
        return value;
    }

    /// They are stored as blue, green, red.
    std::vector<QRgb> colours(const QString& key) const {
        const QString list = text(key);
        std::vector<QRgb> result;
        int channels = 0;
        for (const QStringView item : qTokenize(list, u',', Qt::SkipEmptyParts)) {
            bool isNumber = false;
            const uint value = item.trimmed().toUInt(&isNumber);
            if (!isNumber || value > 255)
                throw InputError(QString("%1 holds '%2', which is not from 0 to 255").arg(key, item.left(20)));
            if (channels % 3 == 0) result.push_back(0xFF000000);
            result.back() |= value << 8 * (channels % 3);
            if (++channels == 3 * kSlots) break;
        }
        result.resize(channels / 3);
        return result;
    }

private:
    static constexpr int kMostKeys = 10'000;
    QHash<QString, QString> m_values;
};

Formula readFormula(const Keys& keys) {
    if (keys.number("SeedR") != 0 || keys.number("SeedI") != 0)
        throw InputError("its formula starts from a seed other than 0, which Farfield cannot draw");
    if (keys.number("UseHybridFormula") != 0) return {stepsOfKallesHybrid(keys.text("HybridFormula"))};
    return {{stepOfKallesType(keys.number("FractalType"), keys.number("Power", 2), keys.has("ImagPointsUp"))}};
}

void readView(const Keys& keys, Import& import) {
    Viewport& view = import.scene.view;
    view = relocated(view, keys.text("Re", coordinateText(view.centre.re, view)),
                     keys.text("Im", coordinateText(view.centre.im, view)), keys.text("Zoom", zoomText(view.zoom)));
    const double angle =
        keys.number("RotateAngle", -qRadiansToDegrees(std::remainder(keys.number("Rotate"), 2 * M_PI)));
    view.mirrored = keys.number("ImagPointsUp") == 0;
    view.rotation = std::remainder(view.mirrored ? angle : -angle, 360) + 0.0;
    view.stretch = {};
    if (const double octaves = keys.number("StretchAmount"); octaves != 0)
        view.stretch = {octaves, keys.number("StretchAngle") * (view.mirrored ? 1 : -1)};
    view.validate();
    if (keys.number("Ratio", 360) != 360) import.omissions << "aspect ratio";
    if (keys.number("real", 1) != 1 || keys.number("imag", 1) != 1 || keys.number("BailoutNormPreset", 1) != 1) {
        import.omissions << "escape test";
    }
}

void readColours(const Keys& keys, const QString& name, Import& import) {
    const std::vector<QRgb> colours = keys.colours("Colors");
    if (colours.empty()) return;
    Colouring& colouring = import.scene.colouring;
    colouring = {.palette = Palette::evenlySpaced(name, colours, Palette::Blend::Cosine)};
    if (const std::vector<QRgb> interior = keys.colours("InteriorColor"); !interior.empty())
        colouring.interior = interior.front();
    colouring.offset = keys.number("ColorOffset") / kSlots;
    colouring.relief = keys.number("Slopes") == 0 ? 0 : std::clamp(keys.number("SlopeRatio", 50) / 100, 0.0, 1.0);

    const double number = keys.number("ColorMethod");
    const double divisor = keys.number("IterDiv", 1);
    const auto* found = std::ranges::find(kMethods, number, &KallesMethod::number);
    if (found != std::end(kMethods) && divisor > 0) {
        colouring.method = found->method;
        colouring.density = std::clamp(found->turn / (kSlots * divisor), kLeastDensity, kMostDensity);
    } else {
        if (number == 5 || number == 6 || number == 8) colouring.method = ColourMethod::Distance;
        import.omissions << QString("colour method %1").arg(number);
    }

    // The logarithm of a distance spans so little that such a density would show the first colour alone.
    if (colouring.needsDistance() && colouring.density < 0.02) {
        colouring.density = 1;
        import.omissions << "IterDiv";
    }
    if (keys.number("Slopes") != 0) import.omissions << "exact slope shading";
    if (keys.number("MultiColor") != 0) import.omissions << "infinite waves";
    if (keys.number("TextureEnabled") != 0) import.omissions << "texture";
    if (keys.number("Flat") != 0) import.omissions << "flat bands";
    if (keys.number("ColorPhaseStrength") != 0) import.omissions << "phase colouring";
    if (keys.number("UseOpenGL") != 0 && keys.has("GLSL")) import.omissions << "GLSL shader";
}

QString exactly(double value) {
    return QString::number(value + 0.0, 'g', QLocale::FloatingPointShortest);
}

/// Its reader splits only at CRLF.
QString joined(const QStringList& lines) {
    return lines.join("\r\n") + "\r\n";
}

QString colourList(const std::vector<QRgb>& colours) {
    QString list;
    for (const QRgb colour : colours)
        list += QString("%1,%2,%3,").arg(qBlue(colour)).arg(qGreen(colour)).arg(qRed(colour));
    return list;
}

/// Its own stops where they mean the same there.
std::vector<QRgb> keyColours(const Palette& palette) {
    std::vector<QRgb> colours;
    for (const Palette::Stop& stop : palette.stops) colours.push_back(stop.colour);
    const bool isTheSame =
        colours.size() <= kSlots && palette == Palette::evenlySpaced(palette.name, colours, Palette::Blend::Cosine);
    return isTheSame ? colours : palette.sample(256);
}

}  // namespace

bool looksLikeKalles(const QString& text) {
    static const QRegularExpression key(
        R"(^[ \t]*(Re|Im|Zoom|Iterations|Colors|Power|FractalType)[ \t]*:)",
        QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption);
    return text.contains(key);
}

Import parseKallesLocation(const QString& text, const QString& name, const Scene& base) {
    const Keys keys(text);
    Import import{base};
    // Its files of a formula alone have no location.
    if (const Formula formula = readFormula(keys); formula != base.view.formula) import.scene.view = homeView(formula);
    if (keys.has("Re") || keys.has("Im") || keys.has("Zoom")) readView(keys, import);
    if (keys.has("Iterations")) import.scene.limit = checkedLimit(keys.number("Iterations"));
    readColours(keys, name, import);
    return import;
}

Import parseKallesPalette(const QString& text, const QString& name, const Scene& base) {
    const Keys keys(text);
    if (keys.colours("Colors").empty()) throw InputError("it holds no palette");
    Import import{base};
    readColours(keys, name, import);
    return import;
}

QString toKallesLocation(const Scene& scene) {
    const Viewport& view = scene.view;
    QStringList lines = {
        "Re: " + coordinateText(view.centre.re, view),
        "Im: " + coordinateText(view.centre.im, view),
        "Zoom: " + zoomText(view.zoom).toUpper(),
        "ImagPointsUp: " + QString::number(!view.mirrored),
        "RotateAngle: " + exactly(view.mirrored ? view.rotation : -view.rotation),
    };
    if (view.stretch.octaves != 0) {
        lines << "StretchAmount: " + exactly(view.stretch.octaves)
              << "StretchAngle: " + exactly(view.stretch.angle * (view.mirrored ? 1 : -1));
    }
    if (view.formula != Formula()) lines << kallesFormulaLines(view.formula);
    if (scene.limit) lines << "Iterations: " + QString::number(*scene.limit);
    return joined(lines);
}

QString toKalles(const Scene& scene) {
    const Colouring& colouring = scene.colouring;
    const auto* method = std::ranges::find(kMethods, colouring.method, &KallesMethod::method);
    if (method == std::end(kMethods))
        method = std::ranges::find(kMethods, ColourMethod::SquareRoot, &KallesMethod::method);
    QStringList lines = {
        "ColorMethod: " + QString::number(method->number),
        "Differences: 7",
        "IterDiv: " + exactly(method->turn / (kSlots * colouring.density)),
        "ColorOffset: " +
            QString::number(std::lround((colouring.offset - std::floor(colouring.offset)) * kSlots) % kSlots),
        "Colors: " + colourList(keyColours(colouring.palette)),
        "InteriorColor: " + colourList({colouring.interior}),
        "Smooth: 1",
        "MultiColor: 0",
        "Slopes: " + QString::number(colouring.relief > 0),
        "SlopePower: 50",
        "SlopeRatio: " + QString::number(std::lround(colouring.relief * 100)),
        "SlopeAngle: 45",
    };
    if (scene.view.stretch.octaves == 0)
        lines << "StretchAngle: 0"
              << "StretchAmount: 0";
    if (scene.view.formula == Formula()) lines << kallesFormulaLines({});
    return toKallesLocation(scene) + joined(lines);
}

}  // namespace farfield
