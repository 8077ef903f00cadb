#include "ui/views/timeline/member_timeline.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/timeline/go_to.h"
#include "ui/kit/timeline/image_export.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include <list>

namespace scoreline::views {

namespace {

constexpr qsizetype maxOtherLanes = 6;

QString pastDueText(const KeyFacts& facts, qint64 count)
{
    if (count == 0 || styleFor(facts).before != Colour::Warning) {
        return {};
    }
    return (facts.role == Role::Queue ? tr("%1 due") : tr("%1 expired")).arg(countText(count));
}

} // namespace

MemberTimeline::MemberTimeline(Session& session, const KeyFacts& facts)
    : TimelineCanvas(session, {}), m_session(session), m_facts(facts), m_lane(tr("Members"), 3, {}),
      m_main(
          1s, [this] { return readMain(); },
          [this](const Result<Done>& outcome) {
              if (!outcome) {
                  if (outcome.error().isDenied()) {
                      m_lane.clear();
                      m_lane.setSubtitle(tr("unknown"));
                      update();
                  }
                  emit readFailed(outcome.error());
              }
          }),
      // Connection errors are reported by the main lane.
      m_others(
          1s, [this] { return readOthers(); }, [](const Result<Done>&) {}),
      m_overview(
          5s, [this] { return readDensity(m_session, overviewRequestFor(m_facts.key)); },
          [this](const Result<Density>& overview) { setOverview(overview); })
{
    setLanes({&m_lane});
    connect(this, &TimelineCanvas::viewChanged, this, [this] {
        m_main.readSoon();
        m_others.readSoon();
    });
}

void MemberTimeline::keyOpened()
{
    m_lane.clear();
    reset(m_facts.codec);
    showLanes({});
    setExtent(m_facts.extent);
    fitAll();
}

void MemberTimeline::factsUpdated(const KeyFacts& before)
{
    setExtent(m_facts.extent);
    if (!before.extent && m_facts.extent) {
        fitAll();
    }
    const std::optional<Density>& overview = scene().overview;
    const bool hasOutgrownMinimap =
        m_facts.extent && overview &&
        !(overview->range.contains(m_facts.extent->from) && overview->range.contains(m_facts.extent->to));
    if (before.extent.has_value() != m_facts.extent.has_value() ||
        (hasOutgrownMinimap && before.extent != m_facts.extent)) {
        m_overview.readSoon();
    }
}

void MemberTimeline::fillMenu(QMenu& menu)
{
    QList<QByteArray> keys = m_pinned;
    keys.removeAll(m_facts.key);
    keys.prepend(m_facts.key);
    for (const QByteArray& key : std::as_const(keys)) {
        const QString label = key == m_facts.key ? tr("Pin this key as a lane beside others")
                                                 : tr("Pinned: %1").arg(previewText(key, 60));
        addCheckedAction(menu, label, m_pinned.contains(key), [this, key] {
            if (!m_pinned.removeOne(key)) {
                m_pinned.append(key);
            }
            m_others.restart();
        });
    }
    menu.addSeparator();
    addCheckedAction(menu, tr("Logarithmic scale"), m_isLogarithmic, [this] {
        m_isLogarithmic = !m_isLogarithmic;
        m_lane.setLogarithmic(m_isLogarithmic);
        m_main.restart(Origin::Routine);
        m_others.restart(Origin::Routine);
    });
    menu.addSeparator();
    menu.addAction(tr("Copy as image"), this,
                   [this] { QApplication::clipboard()->setImage(imageOf(scene(), title())); });
    menu.addAction(tr("Save as PNG or SVG…"), this, &MemberTimeline::save);
}

QByteArray MemberTimeline::keyOfLane(qsizetype lane) const
{
    return m_otherLanes.at(static_cast<std::size_t>(lane - 1))->key();
}

Task<Done> MemberTimeline::readMain()
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<Density> drawing(readDensity(m_session, requestFor(m_facts.key, m_lane)), origin);
    std::optional<qint64> after;
    if (const std::optional<double> now = valueOf(m_session.clock.now(m_facts.codec))) {
        // Counting the future keeps "None is in the future" true while the past is being drained.
        after = co_await countAfter(m_session, m_facts.key, *now);
    }
    const Density density = co_await drawing.join();
    const std::optional<qint64> upToNow =
        after ? std::optional(std::max<qint64>(density.total - *after, 0)) : std::nullopt;
    m_lane.setStyle(styleFor(m_facts));
    m_lane.setCaption(pastDueText(m_facts, upToNow.value_or(0)));
    m_lane.setSubtitle(m_isLogarithmic ? tr("%1, log").arg(compactCountText(density.total))
                                       : countText(density.total));
    m_lane.setDensity(density);
    advance();
    emit counted(density, upToNow);
    co_return Done{};
}

Task<Done> MemberTimeline::readOthers()
{
    QList<QByteArray> keys;
    for (const QByteArray& key : m_pinned + m_facts.pattern.library.value_or(Library()).lanes) {
        if (key != m_facts.key && !keys.contains(key) && keys.size() < maxOtherLanes) {
            keys.append(key);
        }
    }
    const QList<Result<KeyFacts>> described = co_await describeKeys(m_session, keys);
    QList<KeyFacts> others;
    for (const Result<KeyFacts>& other : described) {
        // Times of any unit share an axis. Other numbers share one only with their own kind.
        const bool fitsAxis =
            other && (m_facts.codec.isTime() ? other->codec.isTime() : other->codec == m_facts.codec);
        if (fitsAxis && other->members > 0) {
            others.append(*other);
        }
    }
    showLanes(others);
    const Origin origin = co_await currentOrigin();
    std::list<ConcurrentTask<Density>> drawings;
    for (const std::unique_ptr<KeyLane>& lane : m_otherLanes) {
        drawings.emplace_back(
            readDensity(m_session, lane->translated(requestFor(lane->key(), lane->content()))), origin);
    }
    for (const std::unique_ptr<KeyLane>& lane : m_otherLanes) {
        const Density density = co_await drawings.front().join();
        drawings.pop_front();
        lane->content().setLogarithmic(m_isLogarithmic);
        lane->content().setDensity(density);
        lane->setSubtitle(countText(density.total));
        update();
    }
    co_return Done{};
}

void MemberTimeline::showLanes(const QList<KeyFacts>& others)
{
    const auto isSame = [](const KeyFacts& facts, const std::unique_ptr<KeyLane>& lane) {
        return facts.key == lane->key() && facts.codec == lane->codec();
    };
    if (std::equal(others.begin(), others.end(), m_otherLanes.begin(), m_otherLanes.end(), isSame)) {
        return;
    }
    QList<Lane*> lanes{&m_lane};
    m_otherLanes.clear();
    for (const KeyFacts& other : others) {
        lanes.append(
            m_otherLanes.emplace_back(std::make_unique<KeyLane>(other, m_facts.key, m_facts.codec)).get());
    }
    setLanes(lanes);
}

void MemberTimeline::save()
{
    chooseFileToSave(
        this, {tr("Save as image"), tr("Images (*.png *.svg)"), fileNameFor("timeline", m_facts.key, "png")},
        [this](const QString& path) {
            m_saving.start(saveImage(scene(), title(), path), [this, path](const Result<Done>& written) {
                if (written) {
                    emit saved(path);
                } else {
                    emit saveFailed(written.error());
                }
            });
        });
}

QString MemberTimeline::title() const
{
    const Instant now = m_session.clock.runningTime();
    return tr("%1, as of %2 %3")
        .arg(previewText(m_facts.key, 200), toDateTime(now).toString("yyyy-MM-dd"), zonedTimeText(now));
}

} // namespace scoreline::views
