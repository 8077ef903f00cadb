<?php
// Laravel's real Redis queue and worker under a healthy load. It takes the same orders as load_bullmq.js.
//
//     php load_laravel.php REDIS_URL

use Illuminate\Contracts;
use Illuminate\Events\Dispatcher as Events;
use Illuminate\Queue\InteractsWithQueue;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;

require __DIR__ . '/laravel_app.php';

const PR_SET_PDEATHSIG = 1;

class SendMail implements Contracts\Queue\ShouldQueue
{
    use InteractsWithQueue;

    public int $tries = 2;

    public function __construct(private bool $failsOnce)
    {
    }

    public function handle(): void
    {
        usleep(20_000);
        if ($this->failsOnce && $this->attempts() === 1) {
            throw new RuntimeException('upstream 503');
        }
    }
}

// The worker writes one byte to $reports for each job that has finished.
function startWorker(string $url, $reports): int
{
    $parent = posix_getpid();
    $worker = pcntl_fork();
    if ($worker !== 0) {
        return $worker;
    }
    if (PHP_OS_FAMILY === 'Linux') {
        FFI::cdef('int prctl(int option, unsigned long value);')->prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    if (posix_getppid() !== $parent) {
        exit(1);
    }
    $events = new Events();
    $events->listen(Illuminate\Queue\Events\JobProcessed::class, fn () => fwrite($reports, '.'));
    $worker = new Worker(connect($url, $events), $events, new PrintingHandler(), fn () => false);
    exit($worker->daemon('default', 'mail', new WorkerOptions()));
}

[$reports, $workersEnd] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$worker = startWorker($argv[1], $workersEnd);
$queue = connect($argv[1], new Events())->connection();
stream_set_blocking($reports, false);

$added = 0;
$finished = 0;
$order = 'produce';
while (true) {
    $before = $finished;
    $finished += strlen(fread($reports, 4096));
    if ($before < 30 && $finished >= 30) {
        echo "busy\n";
    }

    if ($order === 'produce') {
        $job = new SendMail(++$added % 50 === 7);
        $added % 10 === 3 ? $queue->later(1 + intdiv($added, 10) % 2, $job) : $queue->push($job);
    } elseif ($order === 'idle' && $finished === $added) {
        echo "idle\n";
        $order = null;
    } elseif ($order === 'abandon') {
        posix_kill($worker, SIGTERM);
        pcntl_waitpid($worker, $status);
        for ($left = 3; $left > 0; --$left) {
            $queue->push(new SendMail(false));
        }
        echo "abandoned\n";
        $order = null;
    }

    [$readable, $none] = [[STDIN], null];
    if (stream_select($readable, $none, $none, 0, 100_000) > 0) {
        $line = fgets(STDIN);
        if ($line === false) {
            exit(0);
        }
        $order = trim($line);
    }
}
