#pragma once

#include <QString>
#include <span>
#include <vector>

namespace farfield {

enum class Shape { Ellipsoid, CoreShell, Triaxial };

/// A form factor, with or without the hard-sphere structure factor.
struct Model {
    Shape shape = Shape::Ellipsoid;
    bool hardSphere = false;

    bool operator==(const Model&) const = default;
};

enum class ParameterKind { Scale, Background, Sld, Size, Angle, Structure, Choice };

struct Range {
    double low = 0;
    double high = 0;

    bool contains(double value) const { return value >= low && value <= high; }
    bool operator==(const Range&) const = default;
};

/// A row of the parameter table. Names, units and defaults are those of SasView.
struct ParameterInfo {
    QString name;
    QString label;
    QString unit;
    ParameterKind kind = ParameterKind::Size;
    double defaultValue = 0;
    Range limits;  ///< Inclusive, and infinite where there is none.
    Range slider;
    bool logarithmic = false;
    std::vector<QString> choices = {};  ///< For a Choice, what each of the values 0, 1, ... means.

    bool isLength() const { return unit == u"Å"; }
    bool dispersible() const { return kind == ParameterKind::Size || kind == ParameterKind::Angle; }
    /// Of the dispersity's width, which is relative for a size and in degrees for an angle.
    Range widthLimits() const;
    Range widthSlider() const;
};

/// The three shapes, then the same with hard spheres.
std::span<const Model> allModels();

/// Such as "ellipsoid" or "core_shell_ellipsoid@hardsphere".
QString modelName(Model model);
QString shapeLabel(Shape shape);

/// Throws an InputError that suggests the nearest name.
Model parseModel(const QString& name);

/// Scale, background, sizes, SLDs, angles and then the structure factor. The rows live as long as the program.
std::span<const ParameterInfo> parameterTable(Model model);

}  // namespace farfield
