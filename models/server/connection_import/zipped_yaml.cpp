#include "models/server/connection_import/zipped_yaml.h"

#include "models/base/values/number_text.h"

#include <QJsonArray>
#include <QJsonObject>

#include <memory>
#include <yaml-cpp/yaml.h>
#include <zip.h>

namespace scoreline::inline server {
namespace {

constexpr int maxNesting = 16;
constexpr qint64 bytesPerNode = 32;
constexpr qint64 maxExpandedBytes = qint64{8} * 1024 * 1024;

/// Aliases can make a small text expand without limit, so each node's size is deducted from `budget`.
QJsonValue converted(const YAML::Node& node, int depth, qint64& budget)
{
    budget -= bytesPerNode + (node.IsScalar() ? std::ssize(node.Scalar()) : 0);
    if (depth > maxNesting || budget < 0) {
        budget = -1;
        return {};
    }
    if (node.IsSequence()) {
        QJsonArray items;
        for (auto item = node.begin(); item != node.end() && budget >= 0; ++item) {
            items.append(converted(*item, depth + 1, budget));
        }
        return items;
    }
    if (node.IsMap()) {
        QJsonObject fields;
        for (auto field = node.begin(); field != node.end() && budget >= 0; ++field) {
            const QString name = converted(field->first, depth + 1, budget).toString();
            fields.insert(name, converted(field->second, depth + 1, budget));
        }
        return fields;
    }
    return node.IsScalar() ? QJsonValue(QString::fromStdString(node.Scalar())) : QJsonValue();
}

} // namespace

Result<QByteArray> unzip(const QByteArray& archive, const char* name, qint64 maxBytes)
{
    const Failure damaged =
        fail(ErrorKind::BadInput, tr("The zip archive is damaged or encrypted."), tr("Export it again."));
    zip_source_t* source =
        zip_source_buffer_create(archive.constData(), static_cast<zip_uint64_t>(archive.size()), 0, nullptr);
    const std::unique_ptr<zip_t, decltype(&zip_discard)> zip(
        zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
    if (!zip) {
        zip_source_free(source);
        return damaged;
    }
    const zip_int64_t index = zip_name_locate(zip.get(), name, ZIP_FL_NODIR);
    if (index < 0) {
        return fail(ErrorKind::BadInput, tr("The zip archive holds no %1.").arg(name),
                    tr("Check that it is the right file."));
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(zip.get(), static_cast<zip_uint64_t>(index), 0), zip_fclose);
    QByteArray content(maxBytes + 1, Qt::Uninitialized);
    const zip_int64_t size =
        file ? zip_fread(file.get(), content.data(), static_cast<zip_uint64_t>(content.size())) : -1;
    if (size > maxBytes) {
        return fail(ErrorKind::BadInput,
                    tr("Its %1 is over the limit of %2.").arg(name, byteSizeText(maxBytes)),
                    tr("Check that it is the right file."));
    }
    // The checksum is compared by the read that finds the end.
    char beyond = 0;
    if (size < 0 || zip_fread(file.get(), &beyond, 1) != 0) {
        return damaged;
    }
    return content.left(size);
}

Result<QJsonValue> yamlAsJson(const QByteArray& text)
{
    try {
        qint64 budget = maxExpandedBytes;
        const QJsonValue value = converted(YAML::Load(text.toStdString()), 0, budget);
        if (budget < 0) {
            return fail(ErrorKind::BadInput, tr("The YAML is nested too deeply, or expands too far."),
                        tr("Check that it is the right file."));
        }
        return value;
    } catch (const YAML::Exception& problem) {
        return fail(ErrorKind::BadInput, tr("Line %1 is not valid YAML.").arg(problem.mark.line + 1),
                    tr("Export it again."));
    }
}

} // namespace scoreline::inline server
