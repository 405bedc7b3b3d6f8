#pragma once

#include <QString>
#include <QVariantMap>
#include <cstdint>
#include <optional>
#include <vector>

namespace farfield {

/// A TOML table. Values are QString, qlonglong, double, bool, QVariantList and QVariantMap. The getters return
/// `otherwise` for a missing key, and throw an InputError that names the key for a value of another type.
class Table {
public:
    Table(QVariantMap values = {}, QString path = {}) : m_values(std::move(values)), m_path(std::move(path)) {}

    static Table parse(const QString& toml);
    QString toToml() const;

    const QVariantMap& values() const { return m_values; }
    /// Of the file that it was read from, if it was.
    const QString& folder() const { return m_folder; }
    void setFile(const QString& path);
    Table withValues(QVariantMap values) const;
    bool has(const QString& key) const { return m_values.contains(key); }

    QString text(const QString& key, const QString& otherwise = {}) const;
    /// Finite; an integer is a number too.
    double number(const QString& key, double otherwise = 0) const;
    double number(const QString& key, double otherwise, double least, double most) const;
    /// The index of the text among `names`; 0 for a missing key.
    int choice(const QString& key, const QStringList& names) const;
    std::int64_t integer(const QString& key, std::int64_t otherwise = 0) const;
    bool flag(const QString& key, bool otherwise = false) const;
    Table table(const QString& key) const;
    std::vector<Table> tables(const QString& key) const;
    std::vector<double> numbers(const QString& key) const;

    /// The dotted key, for messages.
    QString pathOf(const QString& key) const { return m_path.isEmpty() ? key : m_path + '.' + key; }

private:
    QVariant value(const QString& key, QMetaType::Type type, const char* expected, const QVariant& otherwise) const;
    double toNumber(const QString& key, const QVariant& value) const;

    QVariantMap m_values;
    QString m_path;
    QString m_folder;
};

/// Farfield's own file: the whole state of one workspace, as TOML with a format version.
struct Document {
    static constexpr int kFormatVersion = 2;
    /// A table, at any depth of the state, that an earlier release would misread holds the version that it needs under
    /// this key. A file gets the highest of those, so earlier releases still open what they understand.
    static constexpr char kNeededVersionKey[] = "needs_format";

    QString workspace;  ///< "fractal" or "scattering"
    Table state;

    /// Empty for text that does not claim to be Farfield's. Throws an InputError if it is damaged or too new.
    static std::optional<Document> parse(const QString& text);
    /// From a file that must be ours, or a picture that holds one, and must be for `workspace`.
    static Table readState(const QString& path, const QString& workspace);

    QString toToml() const;
    void write(const QString& path) const;
};

}  // namespace farfield
