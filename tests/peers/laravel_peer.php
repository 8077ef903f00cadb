<?php
// Laravel's real Redis queue and worker, which takes the same orders as queue_peer.js.
//
//     php laravel_peer.php REDIS_URL

use Illuminate\Container\Container;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Events\Dispatcher as Events;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;
use Illuminate\Support\Carbon;

require __DIR__ . '/laravel_app.php';

function noteRun(array $data): void
{
    Container::getInstance()['redis']->client()->rawCommand('RPUSH', 'ran', json_encode($data));
}

class Send
{
    public function fire($job, array $data): void
    {
        noteRun($data);
        $job->delete();
    }
}

// Laravel stores such a job as a serialized object.
class SendCommand implements ShouldQueue
{
    public function __construct(private array $data)
    {
    }

    public function handle(): void
    {
        noteRun($this->data);
    }
}

$events = new Events();
$manager = connect($argv[1], $events);
$queue = $manager->connection();
$redis = $queue->getConnection();

while (($line = fgets(STDIN)) !== false) {
    $order = json_decode($line, true);
    $answer = 'ok';
    if ($order['do'] === 'add') {
        $job = isset($order['object']) ? new SendCommand($order['data']) : 'Send@fire';
        if ($order['delay']) {
            $due = time() + intdiv($order['delay'], 1000);
            $queue->later(Carbon::createFromTimestamp($due), $job, $order['data']);
            $stored = $redis->zrangebyscore('queues:mail:delayed', $due, $due)[0];
        } else {
            $queue->push($job, $order['data']);
            $stored = $redis->lindex('queues:mail', -1);
        }
        $answer = json_decode($stored)->uuid;
    } elseif ($order['do'] === 'promote') {
        // Laravel can only move the jobs that are due at a given time.
        $delayed = $redis->zrange('queues:mail:delayed', 0, -1, true);
        $due = current(array_filter($delayed, fn ($job) => str_contains($job, $order['id']), ARRAY_FILTER_USE_KEY));
        Carbon::setTestNow(Carbon::createFromTimestamp($due));
        $queue->migrateExpiredJobs('queues:mail:delayed', 'queues:mail');
        Carbon::setTestNow();
    } elseif ($order['do'] === 'clear') {
        $queue->clear('mail');
    } elseif ($order['do'] === 'work') {
        $worker = new Worker($manager, $events, new PrintingHandler(), fn () => false);
        while ($redis->llen('queues:mail') > 0) {
            $worker->runNextJob('default', 'mail', new WorkerOptions(sleep: 0));
        }
    }
    echo $answer, "\n";
}
