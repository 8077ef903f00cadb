#pragma once

#include "models/queues/jobs/queue_settings.h"

namespace scoreline::views {

class JobsViewBase;

/// Lets the user change the open queue's retention, attempts and backoff, starting from `current`.
void showQueueSettings(JobsViewBase& view, const queues::SettingValues& current);

} // namespace scoreline::views
