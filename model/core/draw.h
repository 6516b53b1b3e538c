#pragma once

#include <cstdint>

namespace qs {

/// What a random draw is for. The numbers feed the hash, so they never change.
enum class Purpose : std::uint8_t {
    Gap = 1,
    Size = 2,
    Service = 3,
    Error = 4,
    Hang = 5,
    Drop = 6,
    Jitter = 7,
    Create = 8,
    CreateError = 9,
    Validate = 10,
    Invalid = 11,
    Destroy = 12,
    Think = 13,
    FirstChoice = 14,
    SecondChoice = 15,
    LineDrop = 16,
};

/// One random draw: a pure function of its key, with the same bits on every machine. No draw
/// depends on another, so a change of limit or strategy leaves each job's draws as they were.
class Draw
{
public:
    /// What all draws of one seed and purpose share. Whoever makes many of them can keep it.
    struct Stream
    {
        Stream(std::uint64_t seed, Purpose purpose)
            : key(mix(seed * kGoldenGamma + static_cast<std::uint64_t>(purpose)))
        {}

        std::uint64_t key;
    };

    /// `subject` is a job or a pool object, and `turn` its attempt or its check.
    Draw(std::uint64_t seed, std::uint32_t subject, std::uint32_t turn, Purpose purpose)
        : Draw({seed, purpose}, subject, turn)
    {}
    Draw(Stream stream, std::uint32_t subject, std::uint32_t turn)
        : m_key(mix(stream.key ^ (std::uint64_t{subject} << 32U | turn)))
    {}

    double unit() const { return unit(0); } ///< Uniform in [0, 1).
    bool happens(double chance) const { return chance > 0 && unit() < chance; }
    double uniform(double low, double high) const { return low + unit() * (high - low); }
    double exponential(double mean) const;
    double lognormal(double median, double p99) const;

private:
    static constexpr std::uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;

    /// The SplitMix64 finaliser.
    static constexpr std::uint64_t mix(std::uint64_t bits)
    {
        bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
        return bits ^ bits >> 31U;
    }

    double unit(std::uint64_t counter) const
    {
        return static_cast<double>(mix(m_key + (counter + 1) * kGoldenGamma) >> 11U) * 0x1p-53;
    }
    double normal() const;

    std::uint64_t m_key;
};

} // namespace qs
