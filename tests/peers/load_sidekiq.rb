# A real Sidekiq process under a healthy load. It takes the same orders as load_bullmq.js.
#
#     ruby load_sidekiq.rb REDIS_URL
Encoding.default_external = Encoding::UTF_8
require "sidekiq/cli"

$stdout.sync = true
Redis.silence_deprecations = true if Redis.respond_to?(:silence_deprecations=)
Sidekiq.logger = Sidekiq::Logger.new($stderr, level: Logger::ERROR)
Sidekiq.redis = {url: ARGV.fetch(0)}

# The worker writes one byte for each job that has finished.
FINISHED_READER, FINISHED_WRITER = IO.pipe

class SendJob
  include Sidekiq::Worker
  sidekiq_options queue: "mail"
  # The default would wait 15 s or more.
  sidekiq_retry_in { 1 }

  FAILED = Set.new

  def perform(number, fails_once)
    sleep 0.02
    raise "upstream 503" if fails_once && FAILED.add?(number)
    FINISHED_WRITER.write(".")
  end
end

# The pipe closes when this process ends, however it ends.
lifeline_reader, lifeline_writer = IO.pipe
worker = fork do
  lifeline_writer.close
  $stdout.reopen($stderr)
  Thread.new do
    lifeline_reader.read
    exit!
  end
  cli = Sidekiq::CLI.instance
  # Sidekiq needs a file to require. This one only defines its version.
  cli.parse(["--queue", "mail", "--require", $LOADED_FEATURES.grep(%r{/sidekiq/version\.rb\z}).first])
  cli.run
end

added = 0
finished = 0
is_producing = true
Thread.abort_on_exception = true

Thread.new do
  FINISHED_READER.each_byte { puts "busy" if (finished += 1) == 30 }
end

producer = Thread.new do
  while is_producing
    added += 1
    delay = added % 10 == 3 ? 1 + added / 10 % 2 : 0
    SendJob.perform_in(delay, added, added % 50 == 7)
    sleep 0.1
  end
end

orders = Queue.new
Thread.new do
  $stdin.each_line(chomp: true) { |line| orders << line }
  exit!(true)
end

loop do
  order = orders.pop
  is_producing = false
  producer.join
  case order
  when "idle"
    sleep 0.05 while finished < added
    puts "idle"
  when "abandon"
    Process.kill("TERM", worker)
    Process.wait(worker)
    3.times { SendJob.perform_async(added += 1, false) }
    puts "abandoned"
  end
end
