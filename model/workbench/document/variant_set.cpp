#include "variant_set.h"

#include <cassert>

namespace qs {
namespace {

/// Fewer at once; or larger ones, if they are very many; or none.
PartSettings rivalOfParts(const Scenario &scenario)
{
    constexpr double kVeryMany = 100;
    constexpr double kLarger = 20;
    const PartSettings &parts = scenario.client.parts;
    const auto size = static_cast<double>(parts.size());
    if (parts.atOnce > 1)
        return {size};
    return scenario.jobs.largest().sizeBytes / size >= kVeryMany ? PartSettings{kLarger * size}
                                                                 : PartSettings();
}

} // namespace

VariantSet::VariantSet(Variants variants) : m_all(std::move(variants))
{
    assert(!m_all.empty() && size() <= kMaxVariants);
    m_ownServers = std::ranges::any_of(m_all, [this](const Scenario &variant) {
        return !haveSameServers(variant, m_all.front());
    });
}

void VariantSet::choose(std::size_t index)
{
    assert(index < size());
    m_chosen = index;
    m_chosenByUser = true;
}

void VariantSet::setChosen(const Scenario &scenario)
{
    choose(m_chosen);
    for (std::size_t index = 0; index < size(); ++index)
        m_all[index] = index == m_chosen ? scenario : withOwnParts(scenario, m_all[index]);
    setOwnServers(m_ownServers);
}

void VariantSet::setOwnServers(bool own)
{
    m_ownServers = own;
    if (own)
        return;
    for (Scenario &variant : m_all)
        copyServers(chosen(), variant);
}

void VariantSet::addRival()
{
    assert(size() < kMaxVariants);
    constexpr int kSmall = 3;
    constexpr int kLarge = 500;
    Scenario rival = m_all.back();
    ClientSettings &client = rival.client;
    // A program races the built-in client, with the same limit.
    if (rival.program)
        rival.program.reset();
    else if (client.parts.isOn())
        client.parts = rivalOfParts(rival);
    else
        client.limit = std::max(client.limit > kLarge ? kSmall : 2 * client.limit, client.pool.min);
    // They would soon make its limit the same as the other's again.
    std::erase_if(rival.commands,
                  [](const Command &command) { return command.as<SetLimit>() != nullptr; });
    m_chosenByUser = isComparison();
    m_chosen = size();
    m_all.push_back(std::move(rival));
    if (size() == 2 && m_all.front().program)
        m_chosen = 0; // The user is working on that.
}

void VariantSet::removeChosen()
{
    assert(isComparison());
    m_all.erase(m_all.begin() + static_cast<std::ptrdiff_t>(m_chosen));
    choose(std::min(m_chosen, size() - 1));
}

std::size_t VariantSet::dropCommandsForMissingJobs()
{
    std::size_t most = 0;
    for (Scenario &variant : m_all) {
        auto jobs = static_cast<std::int64_t>(variant.jobs.jobCount());
        most = std::max(most, std::erase_if(variant.commands, [&jobs](const Command &command) {
                            if (const auto *added = command.as<AddJobs>())
                                jobs += added->group.count;
                            return number(command.job()) > jobs;
                        }));
    }
    return most;
}

std::size_t VariantSet::keepOne()
{
    const std::size_t kept = m_chosenByUser ? m_chosen : 0;
    *this = VariantSet({m_all[kept]});
    return kept;
}

} // namespace qs
