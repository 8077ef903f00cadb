#pragma once

#include "models/queues/jobs/queue_settings.h"

namespace scoreline::views {

class JobDesk;

/// Lets the user change the open queue's retention, attempts and backoff, starting from `current`.
void showQueueSettings(JobDesk& desk, const queues::SettingValues& current);

} // namespace scoreline::views
