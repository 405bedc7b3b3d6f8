#include "core/scattering/data/column_headings.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/scattering/data/units.h"

namespace farfield {
namespace {

using enum ColumnRole;

/// NIST lists all the columns that a file might have.
constexpr std::size_t kMostSpareHeadings = 8;
constexpr auto kAnyCase = QRegularExpression::CaseInsensitiveOption;

/// `name` has lower-case letters and digits only.
ColumnRole roleOfName(const QString& name) {
    static const QString spread = "(?:d|delta|δ|σ|e|err|error|sig|sigma|sd|std|stdev|stddev|dev|unc|uncertainty)";
    static const QString intensity = "(?:i|iq|iqxqy|iexp|iobs|iabs|int|intensity|counts|crosssection|y)";
    static const auto whole = [](const QString& pattern) { return QRegularExpression("^(?:" + pattern + ")$"); };
    // SasView calls the widths along and across q dqx and dqy; NIST's SigmaQx and SigmaQy are along the detector's
    // axes.
    static const std::pair<QRegularExpression, ColumnRole> patterns[]{
        {whole("q|x|modq|qmod|qvalues?|qvector|scatteringvector|momentumtransfer"), Q},
        {whole("qx"), Qx},
        {whole("qy"), Qy},
        {whole(intensity), Intensity},
        {whole("sigmaqx"), SigmaQx},
        {whole("sigmaqy"), SigmaQy},
        {whole(spread + "qpar(?:a|all|allel)?|dqx"), DqParallel},
        {whole(spread + "qperp(?:endicular)?|dqy"), DqPerpendicular},
        {whole("slitlength|dql"), SlitLength},
        {whole(spread + "[qx]|q" + spread + "|q?res(?:olution)?"), Dq},
        {whole(spread + "s?" + intensity + "?|" + intensity + spread), Uncertainty},
        {whole("shadow(?:factor)?|fsubs"), Shadow},
        {whole("mask(?:ed)?"), Mask}};
    for (const auto& [pattern, role] : patterns) {
        if (pattern.match(name).hasMatch()) return role;
    }
    return Ignored;
}

DataColumn columnHeaded(const QString& heading) {
    static const QRegularExpression argument(R"(\(\s*(?:q|qx\W*qy)\s*\))", kAnyCase);
    static const QRegularExpression bracketed(R"(^(.+?)[\s/]*[(\[](.*)[)\]]$)");
    static const QRegularExpression unitStart(R"((?:\s+in\s+|\s*/\s*|[\s_,]+))");
    static const QRegularExpression punctuation(R"([^\p{L}\p{N}])");
    const auto roleOf = [](const QString& name) { return roleOfName(name.toLower().remove(punctuation)); };

    DataColumn column{.heading = heading, .unit = {}, .role = Ignored, .values = {}};
    if (heading.contains("fwhm", Qt::CaseInsensitive)) return column;
    const QString text = QString(heading).remove(argument).trimmed();
    column.role = roleOf(text);
    if (column.role != Ignored) return column;
    if (const auto match = bracketed.match(text); match.hasMatch()) {
        column.role = roleOf(match.captured(1));
        column.unit = match.captured(2).trimmed();
        return column;
    }
    for (const auto& match : unitStart.globalMatch(text)) {
        const QString rest = text.mid(match.capturedEnd());
        const QString unit = reciprocalLength(rest) || !match.captured().contains('/') ? rest : "1/" + rest;
        if (!reciprocalLength(unit)) continue;
        column.role = roleOf(text.left(match.capturedStart()));
        column.unit = unit;
        break;
    }
    return column;
}

/// The ways in which a line may list its cells, most explicit first.
std::vector<QStringList> splittings(QString line) {
    static const QRegularExpression lead(R"(^[\s#%!/"']*(?:(?:the\W+\d+|data)?\W*columns(?:\W+are)?[\s:|,;]*)?)",
                                         kAnyCase);
    static const QRegularExpression separators[]{QRegularExpression(R"(\|)"),
                                                 QRegularExpression(R"([\s,;]-[\s,;])"),
                                                 QRegularExpression(";"),
                                                 QRegularExpression(R"(\t)"),
                                                 QRegularExpression(R"(,(?![^()]*\)))"),
                                                 QRegularExpression(R"((?<=")\s+(?="))"),
                                                 QRegularExpression(R"(\s{2,})"),
                                                 QRegularExpression(R"(\s+(?![\s(\[/])(?<!/\s)(?![^()\[\]]*[)\]]))"),
                                                 QRegularExpression(R"(\s+)")};
    static const QRegularExpression wrapping(R"(^[\s"'<]+|[\s"'>,;]+$)");
    line.remove(lead);
    std::vector<QStringList> result;
    for (const QRegularExpression& separator : separators) {
        QStringList cells = line.split(separator);
        for (QString& cell : cells) cell.remove(wrapping);
        while (!cells.isEmpty() && cells.back().isEmpty()) cells.removeLast();
        if (!cells.isEmpty()) result.push_back(cells);
    }
    return result;
}

bool isPosition(ColumnRole role) {
    return role == Q || role == Qx || role == Qy;
}

/// Spreadsheets and Origin put the units in a row of their own.
void applyUnitRow(DataTable& table, const QString& line) {
    for (const QStringList& cells : splittings(line)) {
        if (std::cmp_greater(cells.size(), table.columns.size()) || !reciprocalLength(cells.front())) continue;
        for (qsizetype i = 0; i < cells.size(); ++i) table.columns[i].unit = cells[i];
        return;
    }
}

/// A remark such as "q in nm^-1" or "Q units: 1/nm".
QString qUnitMentioned(const QStringList& lines) {
    static const QRegularExpression mention(R"(\bq(?:[\s_,;:=(\[/]|units?|values?|is|are|in|of)+([^\s,;)\]"]+))",
                                            kAnyCase);
    for (const QString& line : lines) {
        for (const auto& match : mention.globalMatch(line)) {
            QString unit = match.captured(1);
            if (unit.endsWith('.')) unit.chop(1);
            if (reciprocalLength(unit)) return unit;
        }
    }
    return {};
}

template <class Predicate>
double shareOfRows(const DataTable& table, const Predicate& holds) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row) count += holds(row) ? 1 : 0;
    return static_cast<double>(count) / static_cast<double>(table.rowCount());
}

void guessResolution(DataTable& table) {
    const auto& q = table.columns[0].values;
    const auto& fourth = table.columns[3].values;
    if (std::ranges::all_of(fourth, [](double value) { return value == 0; })) return;
    if (std::ranges::all_of(fourth, [&](double value) { return value < 0 && value == fourth.front(); })) {
        table.columns[3].role = SlitLength;
        table.doubts
            << "Column 4 is constant and negative, so it is taken as the slit length, as in NIST's USANS files.";
    } else if (shareOfRows(table, [&](std::size_t row) { return fourth[row] >= 0 && fourth[row] < q[row]; }) > 0.9) {
        table.columns[3].role = Dq;
        table.doubts << "Column 4 has no heading and is taken as dq, one standard deviation.";
    } else {
        table.doubts
            << "Column 4 has no heading and is not used: its values are too large, or negative, for a q resolution.";
    }
}

void guessFromOrder(DataTable& table) {
    const auto& first = table.columns[0].values;
    const std::size_t width = table.columns.size();
    const auto isSigned = [&](const std::vector<double>& values) {
        return shareOfRows(table, [&](std::size_t row) { return values[row] < 0; }) > 0.1;
    };
    const bool isMap = width >= 2 && isSigned(first) && isSigned(table.columns[1].values);
    const std::vector roles =
        isMap ? std::vector{Qx, Qy, Intensity, Uncertainty} : std::vector{Q, Intensity, Uncertainty};
    for (std::size_t i = 0; i < std::min(width, roles.size()); ++i) table.columns[i].role = roles[i];
    if (isMap)
        table.doubts << "The columns have no headings; the first two change sign, so they are taken as qx and qy.";
    if (!isMap && width >= 4) guessResolution(table);
}

/// Rather than a slit length, which NIST's files store as a negative dq.
bool hasPinholeWidths(const DataTable& table) {
    const DataColumn* dq = table.find(Dq);
    return dq && std::ranges::none_of(dq->values, [](double width) { return width < 0; });
}

/// Headings such as "q, lysozyme, uncertainty" name the sample in place of the intensity.
void completeRoles(DataTable& table) {
    std::vector<ColumnRole> seen;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        DataColumn& column = table.columns[i];
        const ColumnRole before = i > 0 ? table.columns[i - 1].role : Ignored;
        const QString label = QString("Column %1 (%2)").arg(QString::number(i + 1), column.heading);
        if (column.role != Ignored && std::ranges::find(seen, column.role) != seen.end()) {
            table.doubts << QString("%1 is a second %2 and is not used.").arg(label, nameOf(column.role));
            column.role = Ignored;
        } else if (column.role == Ignored && (before == Q || before == Qy) && !table.find(Intensity)) {
            column.role = Intensity;
            table.doubts << label + " is taken as the intensity.";
        } else if (column.role == Ignored && before == Intensity && !table.find(Uncertainty) &&
                   column.heading.toLower() != "qz") {
            static const QRegularExpression error(R"(err|sigma|std|uncert|^$)", kAnyCase);
            if (error.match(column.heading).hasMatch()) column.role = Uncertainty;
            table.doubts << label + (column.role == Uncertainty ? " is taken as the error." : " is not used.");
        } else if (column.heading.toLower() == "meanq" && table.columns[0].role == Q && hasPinholeWidths(table)) {
            column.role = std::exchange(table.columns[0].role, Ignored);
            column.unit = table.columns[0].unit;
            table.doubts << label + ", the centre of each point's resolution, is taken as q, as in SasView.";
        } else if (column.heading.contains("fwhm", Qt::CaseInsensitive)) {
            table.doubts << label + " is not used: dq must be one standard deviation.";
        }
        seen.push_back(column.role);
    }
}

}  // namespace

std::vector<DataColumn> parseHeadings(const QString& line, std::size_t width) {
    static const QRegularExpression prose(R"(\b(?:vs|versus|against|and|for|from)\b|=)", kAnyCase);
    // Most remarks name no position, and splitting them in every way would take a hundred times as long as a row.
    static const QRegularExpression position(
        R"((?<!\p{L})(?:q(?:[xy]|mod|values?|vector)?|x|modq)(?!\p{L})|scattering|momentum)", kAnyCase);
    if (prose.match(line).hasMatch() || !position.match(line).hasMatch()) return {};
    std::vector<DataColumn> best;
    std::ptrdiff_t bestScore = 0;
    for (const QStringList& cells : splittings(line)) {
        if (std::cmp_greater(cells.size(), width + kMostSpareHeadings)) continue;
        std::vector<DataColumn> columns;
        for (const QString& cell : cells) columns.push_back(columnHeaded(cell));
        const auto known = std::ranges::count_if(columns, [](const DataColumn& c) { return c.role != Ignored; });
        // "q in 1/nm" has as many words as three headings.
        const bool isRemark = known < 2 && width > 1 && line.contains(cells.join(' '));
        const bool fits = !isRemark && columns.size() == width &&
                          std::ranges::any_of(columns, [](const DataColumn& c) { return isPosition(c.role); });
        const bool leads = known >= 2 && isPosition(columns.front().role);
        const std::ptrdiff_t score = fits ? qsizetype(kMaxDataColumns) + known : leads ? known : 0;
        if (score > bestScore) {
            bestScore = score;
            best = std::move(columns);
        }
    }
    if (!best.empty()) best.resize(width);
    return best;
}

void nameColumns(DataTable& table, const QStringList& linesAbove) {
    std::vector<DataColumn> headed;
    for (qsizetype i = linesAbove.size(); i-- > 0 && headed.empty();) {
        headed = parseHeadings(linesAbove[i], table.columns.size());
    }
    for (std::size_t i = 0; i < headed.size(); ++i) {
        headed[i].values = std::move(table.columns[i].values);
        table.columns[i] = std::move(headed[i]);
    }
    if (headed.empty()) {
        guessFromOrder(table);
    } else {
        completeRoles(table);
    }
    if (!linesAbove.isEmpty()) applyUnitRow(table, linesAbove.back());
    const QString mentioned = qUnitMentioned(linesAbove);
    for (DataColumn& column : table.columns) {
        if (isPosition(column.role) && column.unit.isEmpty()) column.unit = mentioned;
    }
}

}  // namespace farfield
