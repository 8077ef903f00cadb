#include "models/server/connection_import/connection_file.h"

#include "models/base/store/json_file.h"
#include "models/base/store/text_encoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/server/connection_import/env_file.h"
#include "models/server/connection_import/tool_formats.h"
#include "models/server/connection_import/zipped_yaml.h"
#include "models/server/profiles/profile_json.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

constexpr qint64 maxYamlBytes = qint64{1024} * 1024;
constexpr qsizetype maxNameLength = 200;

Failure overLimit(qint64 limit)
{
    return fail(ErrorKind::BadInput, tr("It is over the limit of %1.").arg(byteSizeText(limit)),
                tr("Check that it is the right file."));
}

Failure notRecognised()
{
    return fail(ErrorKind::BadInput, tr("It contains no connections in a known format."),
                tr("Give an export of Redis Insight, Another Redis Desktop Manager, Tiny RDM, RESP.app or "
                   "Scoreline, or a .env file with REDIS_URL or REDIS_HOST."));
}

Result<ConnectionFile> readOwnExport(const QJsonObject& content)
{
    const int format = content["format"].toInt();
    if (format < 1 || format > newestProfileFormat) {
        return fail(ErrorKind::BadInput, tr("This version of Scoreline does not support its format."),
                    tr("Upgrade to use it."));
    }
    ConnectionFile file{"Scoreline"};
    for (const QJsonValueConstRef entry : content["profiles"].toArray()) {
        JsonFields fields(entry);
        const Result<Profile> profile = fields.result(readProfile(fields, format));
        file.candidates.append(
            profile ? ImportedConnection{*profile}
                    : ImportedConnection{.profile = {.name = entry.toObject().value("name").toString()},
                                         .skipReason = profile.error().cause});
        if (file.candidates.size() > maxConnectionsInAFile) {
            break;
        }
    }
    return file;
}

Result<ConnectionFile> readJson(const QByteArray& text, bool wasBase64)
{
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    if (problem.error != QJsonParseError::NoError) {
        return fail(
            ErrorKind::BadInput,
            tr("Line %1 is not valid JSON (%2).")
                .arg(QString::number(text.left(problem.offset - 1).count('\n') + 1), problem.errorString()),
            tr("Export it again."));
    }
    const QJsonObject object = document.object();
    if (object["profiles"].isArray()) {
        return readOwnExport(object);
    }
    const QJsonArray entries = document.isArray() ? document.array() : object["connections"].toArray();
    const std::optional<Tool> tool = wasBase64 ? Tool::AnotherManager : toolThatWrote(entries);
    return tool ? Result<ConnectionFile>(readToolExport(*tool, entries)) : notRecognised();
}

Result<ConnectionFile> readYaml(const QByteArray& text)
{
    if (text.size() > maxYamlBytes) {
        return overLimit(maxYamlBytes);
    }
    return yamlAsJson(text).map(
        [](const QJsonValue& value) { return readToolExport(Tool::TinyRdm, value.toArray()); });
}

Result<ConnectionFile> readAnyFormat(const QByteArray& content, const QString& label, const QString& folder)
{
    if (content.startsWith("PK\x03\x04")) {
        return unzip(content, "connections.yaml", maxYamlBytes).and_then(readYaml);
    }
    const QByteArray text = fileAsUtf8(content);
    const QByteArray start = text.trimmed().left(3);
    if (start.startsWith('[') || start.startsWith('{')) {
        return readJson(text, false);
    }
    // How `[{`, `[]` and `{"` start in Base64.
    if (start == "W3s" || start == "W10" || start == "eyJ") {
        return readJson(QByteArray::fromBase64(text), true);
    }
    static const QRegularExpression listedName("^- name:", QRegularExpression::MultilineOption);
    const QString lines = QString::fromUtf8(text);
    return lines.contains(listedName) ? readYaml(text) : readEnvFile(lines, label, folder);
}

void noteMissingFiles(ImportedConnection& candidate)
{
    const TlsSettings tls = candidate.profile.endpoint.tls.value_or(TlsSettings());
    for (const QString& path : {tls.caFile, tls.certificateFile, tls.keyFile}) {
        if (!path.isEmpty() && !candidate.certificates.contains(path) &&
            (path.contains(QChar::Null) || !QFileInfo::exists(path))) {
            candidate.notes.append(tr("%1 is not on this machine.").arg(previewText(path.toUtf8())));
        }
    }
    if (!tls.verifies) {
        candidate.notes.append(tr("Certificate verification is off in the file, and stays off."));
    }
}

void normalise(ImportedConnection& candidate)
{
    Profile& profile = candidate.profile;
    profile.id = Profile::blank().id;
    profile.policy.readOnly = true;
    profile.name = (profile.name.trimmed().isEmpty() ? profile.endpoint.address() : profile.name.trimmed())
                       .left(maxNameLength);
    if (const Result<Done> valid = profile.endpoint.validate(); !valid && !candidate.skipReason) {
        candidate.skipReason = valid.error().cause;
    }
    if (candidate.skipReason) {
        // What could not be read as a host may be a URL with its password.
        candidate = {.profile = {.id = profile.id,
                                 .name = profile.name.contains(u'@') ? tr("(unnamed)") : profile.name},
                     .skipReason = candidate.skipReason};
        return;
    }
    candidate.secrets.removeIf([](const Secrets::iterator& secret) { return secret.value().isEmpty(); });
    profile.updateNeededSecrets(candidate.secrets);
    for (const Secret secret : profile.needs) {
        if (!candidate.secrets.contains(secret)) {
            candidate.notes.append(
                tr("Its %1 is not in the file. You will be asked for it.").arg(secretName(secret)));
        }
    }
    if (!profile.endpoint.user.isEmpty() && !profile.needs.contains(Secret::Password)) {
        candidate.notes.append(
            tr("The file has no password for %1.").arg(previewText(profile.endpoint.user.toUtf8())));
    }
    noteMissingFiles(candidate);
}

} // namespace

Result<ConnectionFile> parseConnectionFile(const QByteArray& content, const QString& label,
                                           const QString& folder)
{
    if (content.size() > maxJsonFileBytes) {
        return overLimit(maxJsonFileBytes);
    }
    return readAnyFormat(content, label, folder).and_then([](ConnectionFile file) -> Result<ConnectionFile> {
        if (file.candidates.isEmpty()) {
            return notRecognised();
        }
        if (file.candidates.size() > maxConnectionsInAFile) {
            return fail(ErrorKind::BadInput,
                        tr("It holds more than %1 connections.").arg(countText(maxConnectionsInAFile)),
                        tr("Export fewer at a time."));
        }
        std::for_each(file.candidates.begin(), file.candidates.end(), normalise);
        return file;
    });
}

Result<ConnectionFile> readConnectionFile(const QString& path)
{
    const QString name = displayText(path.toUtf8());
    QFile file(path);
    // Reading a pipe or a device could block forever.
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return fail(ErrorKind::BadInput, tr("%1 cannot be read.").arg(name),
                    tr("Check that it is a file, and that you have permission to read it."));
    }
    const QDir folder = QFileInfo(path).absoluteDir();
    return parseConnectionFile(file.read(maxJsonFileBytes + 1), folder.dirName(), folder.path())
        .map_error([&](const Error& error) { return error.withCause(name + ": " + error.cause); });
}

} // namespace scoreline::inline server
