#include "ui/kit/view/key_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/clock_dialog.h"

namespace scoreline::inline kit {

using namespace history;

KeyView::KeyView(ViewContext& context) : View(context)
{
    connect(&context.key, &OpenKey::changed, this, &KeyView::syncWithKey);
}

ActionGuard& KeyView::guard()
{
    if (m_guard == nullptr) {
        m_guard = new ActionGuard(*this);
    }
    return *m_guard;
}

void KeyView::promptForManualClock()
{
    banner().showMessage(
        Tone::Neutral,
        tr("These scores are plain numbers, so there is no current time to compare them with."), {},
        setClockAction());
}

Action KeyView::setClockAction()
{
    return {tr("Set the clock manually…"), [this] { showClockDialog(this, session().clock); }};
}

void KeyView::showLateProblem(const QByteArray& key, const Error& error)
{
    notice().showMessage(Tone::Warning, tr("About your write to %1:").arg(previewText(key, 60)),
                         error.message());
}

void KeyView::saveKeySetting(const QByteArray& key, const PatternStore::Change& change)
{
    if (const Result<Done> saved = session().patterns.choose(globForLiteral(key), change); !saved) {
        notice().showMessage(Tone::Warning, tr("This setting applies only until you quit."),
                             saved.error().message());
    }
}

void KeyView::describeKeyIn(Details& details) const
{
    if (!m_facts.isSortedSet) {
        return;
    }
    details.heading(tr("Key")).fact(tr("Members"), countText(m_facts.members));
    if (context().history.latest()) {
        const Sample& latest = *context().history.latest();
        const QString size = latest.bytes
                                 ? byteSizeText(*latest.bytes)
                                 : tr("unknown: %1").arg(session().permissions.memoryUnknownReason());
        details.fact(tr("Memory"),
                     latest.bytes && latest.bytesAreEstimate() ? tr("about %1").arg(size) : size);
    }
    details.fact(tr("Scores"),
                 m_facts.isTooLargeToSample ? tr("not sampled") : unitText(m_facts.codec.unit()));
}

Poller KeyView::densityPoller(std::chrono::seconds every, TimelineCanvas& canvas, DensityLane& lane)
{
    return {every, [&] { return readDensity(session(), canvas.requestFor(m_facts.key, lane)); },
            [&](const Result<Density>& density) {
                if (density) {
                    lane.setDensity(*density);
                    lane.setSubtitle(countText(density->total));
                    canvas.advance();
                }
            }};
}

void KeyView::showEvent(QShowEvent* /*event*/)
{
    m_isShown = true;
    syncWithKey();
}

void KeyView::hideEvent(QHideEvent* /*event*/)
{
    m_isShown = false;
    syncWithKey();
}

void KeyView::syncWithKey()
{
    const std::optional<KeyFacts> latest = m_isShown ? context().key.facts() : std::nullopt;
    const bool isDifferentKey =
        latest && (context().key.openCount() != m_openCount || latest->codec != m_facts.codec);
    // A write can change a key's unit, and its result must stay visible.
    if (std::exchange(m_noticeOpenCount, context().key.openCount()) != context().key.openCount()) {
        notice().hide();
    }
    if (!latest || isDifferentKey) {
        setPollersActive(false);
    }
    if (!latest) {
        return;
    }
    const KeyFacts before = std::exchange(m_facts, *latest);
    if (isDifferentKey) {
        m_openCount = context().key.openCount();
        banner().showMessage(Tone::Neutral, {}, tr("Reading…"));
        keyOpened();
    } else {
        factsUpdated(before);
    }
    setPollersActive(true);
}

KeyFacts KeyView::declareRole(Role role)
{
    KeyFacts declared = m_facts;
    declared.role = declared.pattern.role = role;
    declared.roleSource = FactSource::Declared;
    saveKeySetting(declared.key, [role](Pattern& pattern) { pattern.role = role; });
    return declared;
}

void KeyView::askForRole(Role role, const Error& stop, Banner& place,
                         const std::function<void(const KeyFacts&)>& proceed)
{
    place.showMessage(
        Tone::Warning, tr("Use %1 as \"%2\"?").arg(previewText(m_facts.key, 60), roleText(role)),
        stop.message(), {tr("Save role and continue"), [this, role, proceed, key = m_facts.key] {
                             if (key == m_facts.key) {
                                 proceed(declareRole(role));
                             }
                         }});
}

} // namespace scoreline::inline kit
