#pragma once

#include "models/jobs/queue_settings.h"

namespace scoreline {

class JobDesk;

/// Lets the user change the open queue's retention, attempts and backoff, starting from `current`.
void showQueueSettings(JobDesk& desk, const SettingValues& current);

} // namespace scoreline
