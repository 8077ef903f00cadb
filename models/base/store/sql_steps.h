#pragma once

#include "models/base/store/database.h"

namespace scoreline::inline base {

/// Runs statements until one fails.
class SqlSteps {
public:
    explicit SqlSteps(Sql& sql) : m_sql(sql) {}

    void run(const QString& statement, const QVariantList& values = {}, const Sql::RowReader& readRow = {})
    {
        outcome = outcome.and_then([&](Done) { return m_sql.run(statement, values, readRow); });
    }

    /// The first column of every row.
    QVariantList column(const QString& query, const QVariantList& values = {})
    {
        QVariantList found;
        run(query, values, [&](const QVariantList& row) { found.append(row.first()); });
        return found;
    }

    Result<Done> outcome = Done{};

private:
    Sql& m_sql;
};

} // namespace scoreline::inline base
