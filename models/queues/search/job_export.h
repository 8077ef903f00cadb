#pragma once

#include "models/queues/search/job_search.h"

#include <QJsonObject>

namespace scoreline::queues {

/// A match of a search with MatchDetail::Whole, as `job find` prints it.
QJsonObject jobJson(const FoundJob& job, const QList<DescribedQueue>& queues, ScoreCodec codec);

/// Searches, and writes every match to a file: JSON lines if its name ends in .jsonl or .json, and else CSV.
/// After a stop or an error the file is as it was.
Task<SearchCoverage> exportJobs(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
                                QString path, ProgressControl control = {});

} // namespace scoreline::queues
