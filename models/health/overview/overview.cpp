#include "models/health/overview/overview.h"

#include "models/queues/discovery/queue_of_key.h"

namespace scoreline::health {
namespace {

/// A problem that has been gone for this long is new if it returns.
constexpr std::chrono::minutes problemRememberedFor{10};

} // namespace

Overview::Overview(Session& session, KeyCatalog& catalog, history::KeyHistory& history,
                   indexes::Reconciliations& reconciliations)
    : m_reader(std::make_shared<queues::QueueReader>(session)),
      m_checkup(*m_reader, catalog, history.store(), reconciliations), m_queues(m_reader, history.store()),
      m_trends(session, history)
{
    m_update.setSingleShot(true);
    m_update.callOnTimeout(this, &Overview::update);
    connect(&m_checkup, &Checkup::changed, this, &Overview::listQueues);
    connect(&m_checkup, &Checkup::queuesChanged, this, &Overview::listQueues);
    connect(&m_queues, &QueueMonitor::changed, this, &Overview::updateSoon);
    connect(&m_trends, &SubjectTrends::changed, this, &Overview::updateSoon);
}

void Overview::checkAgain()
{
    m_checkup.checkAgain();
    m_queues.readSoon();
}

void Overview::setNotifying(bool isOn)
{
    m_isNotifying = isOn;
    emit changed();
}

const Subject* Overview::subject(const QByteArray& id) const
{
    const auto found = std::ranges::find(m_status.subjects, id, &Subject::id);
    return found != m_status.subjects.end() ? &*found : nullptr;
}

std::optional<QByteArray> Overview::subjectIdOf(const KeyFacts& facts) const
{
    if (const std::optional<QueueAddress> queue = queues::queueOf(m_reader->session(), facts)) {
        return health::subjectIdOf(*queue);
    }
    const QByteArray family =
        facts.limiter ? facts.limiter->layout.format.glob() : KeyFamilies::globOf(facts.key);
    for (const QByteArray& name : {facts.key, family}) {
        const auto found = std::ranges::find_if(m_status.subjects, [&](const Subject& subject) {
            return subject.name == name && subject.keys.isStoredLimiter() == facts.limiter.has_value();
        });
        if (found != m_status.subjects.end()) {
            return found->id;
        }
    }
    return std::nullopt;
}

QList<KeyFacts> Overview::limiterExamples() const
{
    QList<KeyFacts> examples;
    for (const Subject& subject : m_status.subjects) {
        if (subject.keys.example) {
            examples.append(*subject.keys.example);
        }
    }
    return examples;
}

void Overview::listQueues()
{
    const QList<KeyFacts> described =
        m_checkup.diagnosis() ? m_checkup.diagnosis()->queues : QList<KeyFacts>();
    m_queues.setQueues(mapped(m_checkup.libraryQueues(), queues::factsOfQueue) + described);
    updateSoon();
}

void Overview::updateSoon()
{
    if (!m_update.isActive()) {
        m_update.start(0);
    }
}

void Overview::update()
{
    KeyDiagnosis keys = m_checkup.diagnosis().value_or(KeyDiagnosis());
    m_trends.sampleFamilies(keys.groups, m_checkup.checkedAt(), m_checkup.interval());
    for (KeyGroup& group : keys.groups) {
        group.members = m_trends.membersSince(group.name, m_checkup.checkedAt()).value_or(group.members);
    }
    m_status = databaseStatusOf(keys, m_queues.readings());
    m_status.isComplete = m_checkup.isComplete();
    m_trends.setSubjects(m_status.subjects);
    reportNewProblems();
    emit changed();
}

void Overview::reportNewProblems()
{
    m_knownProblems.removeIf([](const auto& known) { return known.value().hasExpired(); });
    QList<Finding> problems = m_status.problems();
    problems.removeIf([this](const Finding& problem) {
        const bool isKnown = m_knownProblems.contains({problem.subject, problem.kind()});
        m_knownProblems.insert({problem.subject, problem.kind()}, QDeadlineTimer(problemRememberedFor));
        return isKnown;
    });
    if (m_isNotifying && !problems.isEmpty()) {
        emit problemsAppeared(problems);
    }
}

} // namespace scoreline::health
