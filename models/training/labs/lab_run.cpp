#include "models/training/labs/lab_run.h"

#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/server/redis/redis_url.h"
#include "models/training/labs/lab_keys.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_progress.h"
#include "models/training/labs/lab_server.h"

#include <QCryptographicHash>

namespace scoreline::training {

namespace {

/// More keys than this are unlikely to be left over from an exercise.
constexpr qsizetype maxKeysReplaced = 1000;
constexpr qsizetype maxKeysListed = 5;

Failure keysExistError(const ByteStrings& keys)
{
    const QString cause =
        tr("The lab would delete %1: %2%3.")
            .arg(countText(keys.size(), tr("%1 key that already exists"), tr("%1 keys that already exist")),
                 previewText(keys.mid(0, maxKeysListed).join(", "), 400),
                 keys.size() > maxKeysListed ? ", …" : "");
    return fail(keys.size() > maxKeysReplaced ? ErrorKind::BadInput : ErrorKind::SafetyStop, cause,
                tr("Nothing was written."));
}

} // namespace

LabRun::LabRun(Lab lab) : m_lab(std::move(lab)), m_patterns(temporaryPatterns())
{
    applyPatterns();
}

LabRun::~LabRun() = default;

Task<Done> LabRun::begin(std::optional<LabHost> host, Force force)
{
    Policy policy{.readOnly = false, .scope = m_lab.keys};
    if (host && m_lab.server == LabServerKind::Any) {
        co_await host->policy.checkWritable();
        policy = co_await host->policy.narrowedBy(policy);
    } else {
        m_server = std::make_unique<LabServer>(m_lab.server, m_lab.prefix);
        co_await m_server->start();
    }
    m_session = std::make_unique<Session>(m_server ? m_server->login() : host->login, policy, *m_patterns);
    co_await m_session->clock.synchronize();
    co_await m_session->client.policy().checkWritable();
    if (!m_server) {
        co_await reserveKeys(host->isDisposable, force);
    }
    m_hasKeys = true;
    trackWritesIn(m_session->client.log());
    co_return co_await rewindTo(0);
}

Task<Done> LabRun::end()
{
    m_feed.reset();
    if (m_hasKeys && !m_server) {
        m_session->client.retryNow();
        co_await removeKeys();
    }
    m_hasKeys = false;
    if (hasKeyReservation()) {
        const auto forget = [ended = reservation()](LabProgress& progress) {
            progress.reservations.removeAll(ended);
        };
        co_await updateLabProgress(forget);
        m_reservationLock.reset();
    }
    co_return Done{};
}

Task<Done> LabRun::rewindTo(qsizetype step)
{
    m_feed.reset();
    co_await removeKeys();
    m_values = {{"written", ""}, {"expired", ""}};
    m_written.clear();
    m_nextNumber = 1;
    m_session->clock.release();
    applyPatterns();
    for (qsizetype earlier = 0; earlier < step; ++earlier) {
        co_await prepare(earlier);
        const StudentWork solution{m_lab.steps.at(earlier).script.value_or(LabScript()).solution};
        if (!m_lab.steps.at(earlier).program) {
            co_await perform(earlier, solution);
        }
    }
    co_return Done{};
}

Task<Done> LabRun::prepare(qsizetype step)
{
    const LabStep& current = m_lab.steps.at(step);
    if (current.scene.now) {
        static_cast<void>(m_session->clock.setManually(RawScore{*current.scene.now}));
    } else if (current.scene.releasesClock) {
        m_session->clock.release();
    }
    co_return co_await performAll(current.setup);
}

Task<Done> LabRun::perform(qsizetype step, StudentWork work)
{
    const LabStep& current = m_lab.steps.at(step);
    if (current.script) {
        save("script", work.script.toUtf8());
    }
    m_program = work.program;
    const Result<Done> outcome = co_await attempt(performAll(current.actions));
    m_program.reset();
    const bool isBlocked = !outcome && (outcome.error().kind == ErrorKind::UnknownOutcome ||
                                        outcome.error().kind == ErrorKind::Unreachable);
    // A script that never ends blocks its server permanently.
    if (isBlocked && current.testsOwnCode() && m_server && !m_server->isCluster()) {
        co_await restartServer();
        co_return fail(ErrorKind::BadInput,
                       tr("The script did not finish, so the lab's server was restarted."),
                       tr("Redis does nothing else while a script runs. Look for an endless loop."));
    }
    co_return outcome;
}

Task<Done> LabRun::performAll(QList<LabAction> actions)
{
    if (!actions.isEmpty()) {
        co_await m_session->clock.synchronize();
    }
    for (const LabAction& action : std::as_const(actions)) {
        for (const QString& line :
             isPlainCommands(action) || action.operation->echoes ? QStringList() : describeAction(action)) {
            emit outputAdded(line.startsWith(u'#') ? line : "> " + line);
        }
        const LabCall call{*this, action};
        co_await action.operation->perform(call);
    }
    co_return Done{};
}

Result<Program> LabRun::studentProgram() const
{
    if (!m_program || !m_server) {
        return fail(ErrorKind::BadInput, tr("This step has no program of yours to test."),
                    tr("In the lab file, give the step a \"program\"."));
    }
    Program program = *m_program;
    program.environment.insert("REDIS_URL", urlWithPassword(m_server->login()));
    // Python would hold back what it prints into a pipe.
    program.environment.insert("PYTHONUNBUFFERED", "1");
    return program;
}

Result<Command> LabRun::commandFrom(const ByteStrings& words, LabIteration iteration) const
{
    ByteStrings filled;
    for (const QByteArray& word : words) {
        const Result<QByteArray> text = expandPlaceholders(word, m_values, m_session->clock, iteration);
        if (!text) {
            return fail(text.error());
        }
        filled.append(*text);
    }
    const Command command(filled);
    return checkLabCommand(command, m_session->client.policy()).map([&](Done) { return command; });
}

void LabRun::trackWritesIn(CommandLog& log)
{
    connect(&log, &CommandLog::recorded, this, [this](const LoggedBatch& batch) {
        const std::size_t known = m_written.size();
        for (const LoggedCommand& sent : batch.commands) {
            const ByteStrings keys = sent.command.isWrite() && !sent.failed
                                         ? sent.command.keys().value_or(ByteStrings())
                                         : ByteStrings();
            m_written.insert(keys.begin(), keys.end());
        }
        if (m_written.size() != known) {
            save("written", ByteStrings(m_written.begin(), m_written.end()).join(' '));
        }
    });
}

ExpiryFeed& LabRun::feed()
{
    if (!m_feed) {
        m_feed = std::make_unique<ExpiryFeed>(*m_session);
        connect(m_feed.get(), &ExpiryFeed::expired, this,
                [this] { save("expired", expiredKeys().join(' ')); });
    }
    return *m_feed;
}

ByteStrings LabRun::expiredKeys()
{
    ByteStrings keys;
    for (const FeedEntry& entry : feed().log().entries()) {
        if (const auto* expiry = std::get_if<Expiry>(&entry)) {
            keys.append(expiry->key);
        }
    }
    return keys;
}

Task<Done> LabRun::restartServer()
{
    m_session->client.closeConnection();
    co_await m_server->restart();
    m_session->client.retryNow();
    co_return co_await m_session->client.open();
}

Task<Done> LabRun::reserveKeys(bool isDisposable, Force force)
{
    const LabKeyReservation wanted = reservation();
    std::unique_ptr<QLockFile> lock;
    bool isLeftOver = false;
    if (!isDisposable) {
        const QByteArray name = QCryptographicHash::hash(wanted.server.toUtf8() + wanted.keys.join(' '),
                                                         QCryptographicHash::Sha1);
        const QString path = dataPath("lab-" + QString::fromLatin1(name.toHex().left(16)) + ".lock");
        makePrivateFolderFor(path);
        lock = std::make_unique<QLockFile>(path);
        lock->setStaleLockTime(0);
        if (!lock->tryLock() && lock->error() == QLockFile::LockFailedError) {
            co_return fail(ErrorKind::Conflict, tr("This lab is already running on this server."),
                           tr("Leave the lab in the other window or terminal first."));
        }
        const LabProgress progress = co_await loadLabProgress();
        isLeftOver = progress.reservations.contains(wanted);
    }
    const ByteStrings existing = co_await findKeysMatching(*m_session, m_lab.keys);
    // This applies after a crash too: the student may have created keys with these names since.
    if (!existing.isEmpty() && (force == Force::No || existing.size() > maxKeysReplaced)) {
        co_return keysExistError(existing);
    }
    m_reservationLock = std::move(lock);
    if (hasKeyReservation() && !isLeftOver) {
        const auto record = [wanted](LabProgress& progress) { progress.reservations.append(wanted); };
        co_await updateLabProgress(record);
    }
    co_return Done{};
}

Task<Done> LabRun::removeKeys()
{
    const ByteStrings keys = co_await findKeysMatching(*m_session, m_lab.keys);
    co_return co_await unlinkKeys(*m_session, keys);
}

LabKeyReservation LabRun::reservation() const
{
    return {m_session->client.endpoint().address(), m_lab.keys};
}

void LabRun::applyPatterns()
{
    // Reversed, because the latest choice wins. Each applies even if the temporary file cannot be written.
    for (const Pattern& pattern : QList<Pattern>(m_lab.patterns.crbegin(), m_lab.patterns.crend())) {
        static_cast<void>(m_patterns->choose(pattern.key, [&](Pattern& chosen) {
            chosen = pattern;
            chosen.allowsWrites = true;
        }));
    }
}

} // namespace scoreline::training
