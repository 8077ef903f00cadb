#include "models/queues/details/schedules.h"

#include "models/queues/status/library_code.h"

namespace scoreline::queues {

Task<ScheduleList> readSchedulesOf(std::shared_ptr<JobSource> source)
{
    const DescribedQueue queue = co_await source->describe();
    ScheduleList list = co_await queue.code->readSchedules(source->reader(), queue);
    std::ranges::stable_sort(list.schedules, {}, [](const JobSchedule& schedule) {
        return std::pair(!schedule.isBroken, schedule.next.value_or(infiniteScore));
    });
    co_return list;
}

} // namespace scoreline::queues
