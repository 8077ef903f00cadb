#include "models/health/capacity/plan.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace scoreline::health {
namespace {

constexpr double maxFigure = 1e12;

/// Unit suffixes and their multipliers. Output uses the first that gives a whole number.
using Suffixes = QList<std::pair<QString, double>>;

Suffixes suffixesOf(Figure figure)
{
    if (figure == Figure::InsertRate) {
        return {{"/s", 1}, {"/min", 1.0 / 60}, {"/m", 1.0 / 60}, {"/h", 1.0 / 3600}, {"/d", 1.0 / 86400}};
    }
    if (figure == Figure::LargestReply) {
        return {{"GiB", 1073741824}, {"MiB", 1048576}, {"KiB", 1024}, {"B", 1}, {"", 1},
                {"GB", 1e9},         {"MB", 1e6},      {"kB", 1e3}};
    }
    return {{"", 1}};
}

std::optional<double> numberIn(Figure figure, const QString& text)
{
    if (figure == Figure::CleanupEvery) {
        return valueOf(parseDuration(text).map(secondsOf));
    }
    static const QRegularExpression form(R"(^((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(\D*)$)");
    const QRegularExpressionMatch parts = form.match(text);
    // 200.000 is two hundred thousand in much of the world.
    if (!parts.hasMatch() || (parts.capturedView(2).isEmpty() && text.contains(u'.'))) {
        return std::nullopt;
    }
    for (const auto& [suffix, factor] : suffixesOf(figure)) {
        if (suffix.compare(parts.captured(2), Qt::CaseInsensitive) == 0) {
            const double value = parts.captured(1).remove(u',').toDouble() * factor;
            return figure == Figure::InsertRate ? value : std::round(value);
        }
    }
    return std::nullopt;
}

QList<GlobPlan> readPlans(JsonFields& file)
{
    QList<GlobPlan> plans;
    for (JsonFields& fields : file.entries("plans", tr("plan %1"))) {
        fields.require({"key"});
        GlobPlan& entry = plans.emplaceBack(GlobPlan{.glob = fields.bytes("key").value_or(QByteArray())});
        for (const Figure figure : allFigures()) {
            if (const std::optional<double> value =
                    fields.parsed<double>(figureName(figure), std::bind_front(parseFigure, figure))) {
                entry.plan.insert(figure, *value);
            }
        }
        fields.take("note");
        fields.refuseOtherFields();
    }
    return plans;
}

QJsonObject plansJson(const QList<GlobPlan>& plans)
{
    QJsonArray entries;
    for (const GlobPlan& entry : plans) {
        QJsonObject fields{{"key", displayText(entry.glob)}};
        for (const auto [figure, value] : entry.plan.asKeyValueRange()) {
            fields.insert(figureName(figure), figureEntry(figure, value));
        }
        entries.append(fields);
    }
    return {{"plans", entries}};
}

} // namespace

QList<Figure> allFigures()
{
    return {Figure::MaxMembers, Figure::InsertRate, Figure::CleanupEvery, Figure::LargestDelete,
            Figure::LargestReply};
}

QString figureName(Figure figure)
{
    return QStringList{"max_members", "insert_rate", "cleanup_every", "largest_delete", "largest_reply"}.at(
        static_cast<qsizetype>(figure));
}

QString figureTitle(Figure figure)
{
    return QStringList{tr("Maximum members"), tr("Insert rate"), tr("Cleanup interval"),
                       tr("Largest catch-up delete"), tr("Largest reply")}
        .at(static_cast<qsizetype>(figure));
}

QString figureExample(Figure figure)
{
    return QStringList{"200000", "50/s", "5m", "10000", "64KiB"}.at(static_cast<qsizetype>(figure));
}

Result<double> parseFigure(Figure figure, const QString& text)
{
    const std::optional<double> value = numberIn(figure, text.trimmed());
    if (value && *value >= 1 / maxFigure && *value <= maxFigure) {
        return *value;
    }
    const QString count = tr("Enter a whole number of members, such as %1.");
    const QStringList remedies{count, tr("Enter members per s, min, h or d, such as %1."),
                               tr("Enter a duration, such as %1."), count, tr("Enter a size, such as %1.")};
    return fail(ErrorKind::BadInput,
                (value ? tr("\"%1\" must be above zero and at most one trillion.")
                       : tr("\"%1\" is not a valid value."))
                    .arg(previewText(text.toUtf8())),
                remedies.at(static_cast<qsizetype>(figure)).arg(figureExample(figure)));
}

QString figureEntry(Figure figure, double value)
{
    if (figure == Figure::CleanupEvery) {
        return spanText(durationOf(value));
    }
    const Suffixes suffixes = suffixesOf(figure);
    for (const auto& [suffix, factor] : suffixes) {
        if (const double whole = std::round(value / factor); std::abs((whole * factor / value) - 1) < 1e-14) {
            return QString::number(whole, 'f', 0) + suffix;
        }
    }
    return QString::number(value, 'f', QLocale::FloatingPointShortest) + suffixes.first().first;
}

QString figureText(Figure figure, double value)
{
    switch (figure) {
    case Figure::InsertRate:
        return flowText(value);
    case Figure::CleanupEvery:
        return durationText(durationOf(value));
    case Figure::LargestReply:
        return byteSizeText(std::llround(value));
    default:
        return countText(std::llround(value));
    }
}

QString flowText(double perSecond)
{
    const double rate = std::abs(perSecond);
    const QList<std::pair<QString, double>> units{
        {tr("%1/s"), 1}, {tr("%1/min"), 60}, {tr("%1/h"), 3600}, {tr("%1/d"), 86400}};
    const auto& [form, seconds] = *std::find_if(units.begin(), units.end() - 1, [rate](const auto& unit) {
        return rate == 0 || rate * unit.second >= 0.95;
    });
    const double shown = rate * seconds;
    return form.arg(shown < 9.95 ? QString::number(std::round(shown * 10) / 10)
                                 : countText(std::llround(shown)));
}

Duration durationOf(double seconds)
{
    return Duration(std::llround(std::min(seconds, secondsOf(std::chrono::years(100))) * 1e6));
}

Plan planFor(const QByteArray& key, const Pattern& pattern, const QList<GlobPlan>& plans)
{
    Plan plan;
    std::for_each(plans.rbegin(), plans.rend(), [&](const GlobPlan& entry) {
        if (globMatches(entry.glob, key)) {
            plan.insert(entry.plan);
        }
    });
    if (pattern.maxMembers) {
        plan.insert(Figure::MaxMembers, static_cast<double>(*pattern.maxMembers));
    }
    return plan;
}

void setFigure(QList<GlobPlan>& plans, const QByteArray& glob, Figure figure, std::optional<double> value)
{
    auto entry = std::ranges::find(plans, glob, &GlobPlan::glob);
    if (entry == plans.end()) {
        const auto wider = std::ranges::find_if(plans, [&](const GlobPlan& other) {
            return other.glob.size() < glob.size() || globMatches(other.glob, glob);
        });
        entry = plans.insert(wider, GlobPlan{.glob = glob});
    }
    if (value) {
        entry->plan.insert(figure, *value);
    } else {
        entry->plan.remove(figure);
    }
    if (entry->plan.isEmpty()) {
        plans.erase(entry);
    }
}

const JsonFormat<QList<GlobPlan>> planFormat{1, readPlans, plansJson};

} // namespace scoreline::health
