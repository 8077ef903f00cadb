#include "app/cli/profile_commands.h"

#include "app/cli/output.h"
#include "app/options/address_options.h"
#include "app/options/shared_options.h"
#include "app/secrets/system_keychain.h"
#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"
#include "models/server/connection_import/connection_import.h"
#include "models/server/profiles/endpoint_text.h"

#include <QJsonArray>

#include <cstdio>
#include <iostream>

namespace scoreline::app {
namespace {

QString nameOf(const Profile& profile)
{
    return displayText(profile.name.toUtf8());
}

QJsonObject entryOf(const Profile& profile)
{
    const Endpoint& endpoint = profile.endpoint;
    const auto nullIfEmpty = [](const QString& text) {
        return text.isEmpty() ? QJsonValue() : QJsonValue(text);
    };
    return {{"name", profile.name},
            {"host", endpoint.host},
            {"port", endpoint.port},
            {"user", endpoint.user},
            {"tls", endpoint.tls.has_value()},
            {"tls_verified", endpoint.tls && endpoint.tls->verifies},
            {"database", endpoint.database},
            {"socket", nullIfEmpty(endpoint.socketPath)},
            {"ssh", nullIfEmpty(endpoint.sshDestination)},
            {"sentinel", nullIfEmpty(endpoint.sentinel.value_or(SentinelSettings()).primaryName)},
            {"colour", colourId(profile.colour)},
            {"read_only", profile.policy.readOnly}};
}

Outcome listing(const QList<Profile>& profiles, const QString& text)
{
    const QJsonArray entries = mappedTo<QJsonArray>(profiles, entryOf);
    return {.json = {{"profiles", entries}}, .text = text};
}

void noteSecrets(Outcome& outcome, const std::optional<Error>& keychainProblem)
{
    outcome.json["secrets_saved"] = !keychainProblem;
    if (keychainProblem) {
        printProblem(keychainProblem->cause + u' ' +
                     tr("Secrets were not saved. Give them in %1, %2 or %3 when you connect.")
                         .arg(variableOf(Secret::Password), variableOf(Secret::SentinelPassword),
                              variableOf(Secret::KeyPassphrase)));
    }
}

Task<Outcome> listProfiles(Invocation& /*invocation*/)
{
    const ProfileList saved = co_await ProfileStore().load();
    QList<QStringList> rows;
    for (const Profile& profile : saved.profiles) {
        rows.append({nameOf(profile), profile.endpoint.address(), profile.endpoint.userName(),
                     profile.policy.readOnly ? tr("read-only") : tr("read-write"),
                     routeLabels(profile.endpoint).join(", ")});
    }
    const QStringList headings{tr("Name"), tr("Address"), tr("User"), tr("Mode"), tr("Via")};
    co_return listing(saved.profiles,
                      rows.isEmpty() ? tr("There are no profiles.\n") : tableText(headings, rows));
}

Task<Outcome> addProfile(Invocation& invocation)
{
    const Client& client = invocation.session.client;
    const std::optional<ProfileColour> colour = co_await invocation.arguments.parsed("--colour", parseColour);
    ImportedConnection connection{.profile = Profile::blank(), .secrets = secretsOf(client.login())};
    Profile& profile = connection.profile;
    profile.name = invocation.arguments.text("NAME").trimmed();
    profile.endpoint = client.endpoint();
    profile.policy = {!invocation.arguments.has("--allow-writes") || invocation.arguments.has("--read-only"),
                      client.policy().scope};
    profile.colour = colour.value_or(ProfileColour::None);
    profile.updateNeededSecrets(connection.secrets);
    connection.secrets.removeIf(
        [&](const Secrets::iterator& secret) { return !profile.needs.contains(secret.key()); });

    SystemKeychain keychain;
    const QList<ImportedConnection> one{connection};
    const ProfileStore store;
    const Passwords passwords(keychain);
    const ImportOutcome added = co_await importProfiles(one, store, passwords);
    Outcome outcome = listing(
        added.profiles, tr("Saved %1: %2, %3.\n")
                            .arg(nameOf(profile), profile.endpoint.address(),
                                 profile.policy.readOnly ? tr("read-only") : tr("with writes allowed")));
    noteSecrets(outcome, added.keychainProblem);
    co_return outcome;
}

Task<Outcome> removeProfile(Invocation& invocation)
{
    const Profile profile = co_await profileNamed(invocation.arguments.text("NAME"));
    co_await ProfileStore().remove(profile.id);
    SystemKeychain keychain;
    Passwords passwords(keychain);
    const Result<Done> forgotten = co_await attempt(passwords.forget(profile));
    if (!forgotten) {
        printProblem(forgotten.error().cause + u' ' + tr("The profile's secrets may still be in it."));
    }
    co_return listing({profile}, tr("Removed %1.\n").arg(nameOf(profile)));
}

Outcome previewOf(const ConnectionFile& file)
{
    QString text = previewHeadline(file) + u'\n';
    QJsonArray profiles;
    QJsonArray skipped;
    for (const ImportedConnection& connection : file.candidates) {
        text += u'\n' + nameOf(connection.profile) + "\n    " +
                (QStringList{summaryOf(connection)} + connection.notes).join("\n    ") + u'\n';
        if (connection.skipReason) {
            skipped.append(
                QJsonObject{{"name", connection.profile.name}, {"reason", *connection.skipReason}});
        } else {
            QJsonObject entry = entryOf(connection.profile);
            entry["notes"] = QJsonArray::fromStringList(connection.notes);
            profiles.append(entry);
        }
    }
    return {
        .json = {{"source", file.source}, {"profiles", profiles}, {"skipped", skipped}, {"applied", false}},
        .text = text + u'\n'};
}

bool userAgrees()
{
    print(tr("Import them? [y/N] "));
    std::string answer;
    std::getline(std::cin, answer);
    return QString::fromStdString(answer).trimmed().startsWith(u'y', Qt::CaseInsensitive);
}

Task<Outcome> importProfiles(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    const ProfileStore store;
    const ConnectionFile file = co_await previewImport(arguments.text("FILE"), store);
    const QList<ImportedConnection> chosen = importable(file);
    Outcome outcome = previewOf(file);
    bool proceeds = !arguments.has("--preview");
    if (proceeds && !chosen.isEmpty() && !arguments.has("--apply") && !invocation.wantsJson() &&
        isTerminal(stdin) && isTerminal(stdout)) {
        print(std::exchange(outcome.text, {}));
        proceeds = userAgrees();
    }
    if (!proceeds) {
        outcome.text += tr("Nothing was imported.\n");
        co_return outcome;
    }
    SystemKeychain keychain;
    const Passwords passwords(keychain);
    const ImportOutcome imported = co_await importProfiles(chosen, store, passwords);
    outcome.json["applied"] = true;
    outcome.text +=
        chosen.isEmpty() ? tr("Nothing was imported.\n") : tr("Imported %1, read-only.\n").arg(chosen.size());
    noteSecrets(outcome, imported.keychainProblem);
    co_return outcome;
}

Task<Outcome> exportFile(Invocation& invocation)
{
    const ProfileStore store;
    if (!invocation.arguments.has("--output")) {
        const ProfileList saved = co_await store.load();
        print(QString::fromUtf8(exportText(saved.profiles)));
        co_return Outcome{.outputIsData = true};
    }
    const QString path = invocation.arguments.text("--output");
    const QList<Profile> written = co_await exportProfiles(store, path);
    co_return listing(written,
                      tr("Wrote the profiles to %1, without secrets.\n").arg(displayText(path.toUtf8())));
}

} // namespace

QList<CliCommand> profileCommands()
{
    using Kind = Parameter::Kind;
    const Parameter name{"NAME", {}, tr("The profile's name"), Kind::Required};
    return {
        {{"profile list", tr("List the saved connections"), {}}, listProfiles},
        {{"profile add",
          tr("Save the connection options as a profile. Its secrets are stored in the keychain"),
          {name,
           {"--colour", "COLOUR", tr("red, orange, yellow, green, blue or purple")},
           {"--allow-writes", {}, tr("Without this, the profile is read-only"), Kind::Flag}}},
         addProfile},
        {{"profile remove", tr("Remove a saved connection and its secrets"), {name}}, removeProfile},
        {{"profile import",
          tr("Import connections from another tool. On a terminal it shows them and asks first"),
          {{"FILE",
            {},
            tr("An export of Redis Insight, Another Redis Desktop Manager, Tiny RDM, RESP.app or Scoreline, "
               "or a "
               ".env file"),
            Kind::Required},
           {"--preview", {}, tr("Only show what would be imported"), Kind::Flag},
           {"--apply", {}, tr("Import without asking"), Kind::Flag}}},
         importProfiles},
        {{"profile export",
          tr("Export the saved connections, without secrets"),
          {{"--output", "FILE", tr("Write to this file instead of standard output")}}},
         exportFile},
    };
}

} // namespace scoreline::app
