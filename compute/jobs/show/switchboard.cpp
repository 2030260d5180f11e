#include "compute/jobs/show/switchboard.h"

#include <algorithm>
#include <utility>

namespace seamline {
namespace {

/// After which an encoder that failed is opened again.
constexpr std::chrono::seconds kRetryPause{3};

}  // namespace

OutputStatus Switchboard::Line::status() const {
  return {outlet->status(), output.destination, output.from_record_button, output.size, encoder_name};
}

void Switchboard::arrange(std::span<const WantedOutput> wanted, const Project& project,
                          const LiveEncoderOptions& encoding) {
  close_unwanted(wanted);
  clear_away();
  for (const WantedOutput& output : wanted) {
    // A changed output waits for its former self to let go of the address.
    const auto holds_address = [&](const Line& line) {
      return line.output.destination.address == output.destination.address &&
             line.output.destination.secrets_id == output.destination.secrets_id;
    };
    if (std::ranges::none_of(lines_, holds_address)) start(output, project, encoding);
  }
  for (Line& line : lines_) {
    if (line.encoder == nullptr || !line.encoder_name.empty()) continue;
    std::string name = line.encoder->name();
    const std::scoped_lock lock(mutex_);
    line.encoder_name = std::move(name);
  }
}

void Switchboard::close_unwanted(std::span<const WantedOutput> wanted) {
  for (Channel& channel : channels_) {
    LiveEncoder* const encoder = channel.encoder.get();
    const bool retry = encoder->failed() && std::chrono::steady_clock::now() > channel.started + kRetryPause;
    const auto stays = [&](const Line& line) {
      return line.encoder == encoder && !retry && std::ranges::count(wanted, line.output) > 0;
    };
    const bool needed = std::ranges::any_of(lines_, stays);
    for (Line& line : lines_) {
      if (line.encoder != encoder || stays(line)) continue;
      line.encoder = nullptr;
      // Otherwise the encoder closes it, after the last frame.
      if (needed) line.outlet->close();
    }
    if (needed) continue;
    encoder->close();
    closing_.push_back(std::move(channel));
  }
  std::erase_if(channels_, [](const Channel& channel) { return !channel.encoder; });
}

void Switchboard::clear_away() {
  const auto count = [&](const Channel& channel) {
    if (channel.dropped_before)
      dropped_ = std::max(dropped_, *channel.dropped_before + channel.encoder->dropped());
  };
  std::ranges::for_each(channels_, count);
  std::erase_if(closing_, [&](const Channel& channel) {
    const bool closed = channel.encoder->closed();
    count(channel);
    return closed;
  });
  for (auto line = lines_.begin(); line != lines_.end();) {
    if (!line->outlet->closed()) {
      ++line;
      continue;
    }
    // It goes after the lock, since its last callback may be asking for statuses().
    const std::shared_ptr<Outlet> outlet = line->outlet;
    const std::scoped_lock lock(mutex_);
    if (channels_.empty()) ended_.push_back(line->status());
    line = lines_.erase(line);
  }
}

void Switchboard::start(const WantedOutput& output, const Project& project, LiveEncoderOptions encoding) {
  const Destination& destination = output.destination;
  encoding.size = output.size;
  encoding.kilobits_per_second =
      destination.kilobits_per_second.value_or(usual_kilobits_per_second(output.size, encoding.rate));
  auto channel = std::ranges::find_if(channels_, [&](const Channel& each) {
    return each.reframed == destination.reframed && each.size == encoding.size &&
           each.kilobits_per_second == encoding.kilobits_per_second;
  });
  if (channel == channels_.end()) {
    channel = channels_.insert(channel, {destination.reframed, encoding.size, encoding.kilobits_per_second,
                                         std::make_unique<LiveEncoder>(encoding), dropped_});
  }
  const auto outlet = std::make_shared<Outlet>(OutletOptions{
      .destination = destination,
      .overwrite =
          options_.overwrite && !output.from_record_button && written_.insert(destination.address).second,
      .make_folder = output.from_record_button,
      .sound = options_.sound,
      .sphere_degrees = output.sphere ? std::optional(project.output.fov_degrees.at(0)) : std::nullopt,
      .sphere_rise = project.output.rise,
      .on_note = options_.on_note,
      .on_change = options_.on_change});
  {
    const std::scoped_lock lock(mutex_);
    ended_.clear();
    lines_.push_back({output, outlet, channel->encoder.get()});
  }
  channel->encoder->add(outlet);
}

void Switchboard::reset_dropped() {
  dropped_ = 0;
  for (Channel& channel : closing_) channel.dropped_before.reset();
}

std::vector<OutputStatus> Switchboard::statuses() const {
  const std::scoped_lock lock(mutex_);
  std::vector<OutputStatus> all = ended_;
  for (const Line& line : lines_) all.push_back(line.status());
  return all;
}

}  // namespace seamline
