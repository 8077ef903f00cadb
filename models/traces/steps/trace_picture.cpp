#include "models/traces/steps/trace_picture.h"

#include "models/traces/steps/step_text.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qint64 maxGroupsAsBoxes = 120;
constexpr qint64 maxStepsAsBoxes = 2000;
constexpr int pixelsPerColumn = 4;
/// A group's commands are drawn one by one if each has this much room.
constexpr double pixelsPerCommand = 40;

using Request = TracePicture::Request;

/// How many steps came before this value of the axis.
qint64 positionAt(const Trace& trace, double value)
{
    const std::span<const StepRow> rows = trace.steps.rows();
    return std::ranges::lower_bound(rows, value, {},
                                    [](const StepRow& row) { return axisValueOf(row.time); }) -
           rows.begin();
}

qsizetype columnOf(const Request& request, Instant time, qsizetype columns)
{
    const double share = (axisValueOf(time) - request.range.from) / request.range.width();
    return std::clamp<qsizetype>(static_cast<qsizetype>(share * static_cast<double>(columns)), 0,
                                 columns - 1);
}

QList<TracePicture::ClientLane> lanesFor(const QHash<int, qint64>& counts, const Request& request)
{
    QList<int> clients = counts.keys();
    std::ranges::sort(clients, {}, [&](int client) {
        return std::tuple(!request.preferredClients.contains(client), -counts[client], client);
    });
    const qsizetype own = clients.size() > maxClientLanes ? maxClientLanes - 1 : clients.size();
    // The server's own lane comes after the clients'.
    std::ranges::sort(clients.begin(), std::next(clients.begin(), own), {},
                      [](int client) { return static_cast<unsigned>(client); });
    QList<TracePicture::ClientLane> lanes =
        mapped(clients.first(own), [](int client) { return TracePicture::ClientLane{{client}}; });
    if (own < clients.size()) {
        lanes.append({clients.mid(own)});
    }
    return lanes;
}

TracePicture::Box boxOf(const Trace& trace, const QList<Step>& steps)
{
    const Step& first = steps.first();
    TracePicture::Box box{first.number,
                          steps.last().number,
                          axisValueOf(first.time),
                          axisValueOf(steps.last().time),
                          StepRow::Look::Read,
                          first.atomic != Atomic::No};
    for (const Step& step : steps) {
        const StepRow::Look look = trace.steps.row(step.number).look;
        box.look = box.look == StepRow::Look::Add ||
                           (look == StepRow::Look::OtherWrite && box.look >= StepRow::Look::Add)
                       ? box.look
                       : std::max(box.look, look);
    }
    const QString group = first.atomic == Atomic::No ? shortText(first) : groupText(first);
    box.text = steps.size() == 1 ? shortText(first)
                                 : group.section(u' ', 0, 0) + " · " + QString::number(steps.size());
    box.description =
        steps.size() == 1
            ? (commandText(first, false).left(60) + ": " + effectText(trace, first)).left(110)
            : (group + ": " +
               mappedTo<QStringList>(steps.mid(0, 8), [](const Step& step) { return shortText(step); })
                   .join(", "))
                  .left(110);
    return box;
}

void addBoxes(TracePicture::ClientLane& lane, const Trace& trace, const Request& request,
              const QList<Step>& group)
{
    const double pixels = (axisValueOf(group.last().time) - axisValueOf(group.first().time)) /
                          request.range.width() * request.pixels;
    if (pixels < pixelsPerCommand * static_cast<double>(group.size() - 1)) {
        lane.boxes.append(boxOf(trace, group));
        return;
    }
    for (const Step& step : group) {
        lane.boxes.append(boxOf(trace, {step}));
    }
}

/// Where several changes share a pixel, only the lowest, the highest and the last are kept.
QList<TracePicture::SizePoint> sizesOf(const Trace& trace, const Request& request, int key)
{
    const auto known = [](qint32 size) {
        return size == StepRow::unknownSize ? std::nullopt : std::optional<qint64>(size);
    };
    const std::span<const StepRow> rows = trace.steps.rows();
    const auto start = std::next(rows.begin(), positionAt(trace, request.range.from));
    const auto end = std::next(rows.begin(), positionAt(trace, request.range.to));
    const auto before = std::ranges::find(std::reverse_iterator(start), rows.rend(), key, &StepRow::key);
    const auto after = std::ranges::find(start, rows.end(), key, &StepRow::key);
    if (before == rows.rend() && after == rows.end()) {
        return {};
    }
    QList<TracePicture::SizePoint> points{
        {axisValueOf(trace.footer.start), known(before != rows.rend() ? before->size : after->sizeBefore)}};
    qsizetype firstOfPixel = 1;
    qsizetype pixel = -1;
    for (const StepRow& row : std::span(start, end)) {
        if (row.key != key || known(row.size) == points.last().size) {
            continue;
        }
        const qsizetype rowPixel = columnOf(request, row.time, request.pixels);
        firstOfPixel = std::exchange(pixel, rowPixel) == rowPixel ? firstOfPixel : points.size();
        if (points.size() - firstOfPixel > 2) {
            std::ranges::sort(std::next(points.begin(), firstOfPixel), points.end(), {},
                              &TracePicture::SizePoint::size);
            points.removeAt(firstOfPixel + 1);
        }
        points.append({axisValueOf(row.time), known(row.size)});
    }
    points.append({axisValueOf(trace.footer.end), std::nullopt});
    return points;
}

} // namespace

TracePicture pictureOf(const Trace& trace, const Request& request)
{
    const qint64 first = request.steps.countBefore(positionAt(trace, request.range.from));
    const qint64 end = request.steps.countBefore(positionAt(trace, request.range.to));
    QHash<int, qint64> counts;
    qint64 groups = 0;
    for (qint64 index = first; index < end; ++index) {
        const StepRow& row = trace.steps.row(request.steps.numberAt(index));
        ++counts[row.client];
        groups += row.startsGroup ? 1 : 0;
    }
    // A few clients keep their lanes while they are idle, so that nothing jumps.
    for (qint64 index = 0;
         trace.clients.size() < maxClientLanes && index < std::min(request.steps.size(), maxStepsAsBoxes);
         ++index) {
        counts[trace.steps.row(request.steps.numberAt(index)).client] += 0;
    }
    TracePicture picture{request.range, lanesFor(counts, request)};
    const auto laneOf = [&](int client) -> TracePicture::ClientLane& {
        return *std::find_if(
            picture.lanes.begin(), std::prev(picture.lanes.end()),
            [&](const TracePicture::ClientLane& lane) { return lane.clients.constFirst() == client; });
    };
    const bool hasBoxes = groups <= maxGroupsAsBoxes && end - first <= maxStepsAsBoxes;
    const qsizetype columns = std::max(request.pixels / pixelsPerColumn, 1);
    QList<Step> group;
    for (qint64 index = first; index < end; ++index) {
        const qint64 number = request.steps.numberAt(index);
        if (!hasBoxes) {
            QList<qint64>& counted = laneOf(trace.steps.row(number).client).columns;
            counted.resize(columns);
            ++counted[columnOf(request, trace.steps.row(number).time, columns)];
            continue;
        }
        group.append(trace.steps.at(number));
        if (index + 1 == end ||
            trace.steps.at(request.steps.numberAt(index + 1)).group != group.last().group) {
            addBoxes(laneOf(group.first().client), trace, request, group);
            group.clear();
        }
    }
    if (request.sizeKey) {
        picture.sizes = sizesOf(trace, request, *request.sizeKey);
    }
    return picture;
}

} // namespace scoreline::traces
