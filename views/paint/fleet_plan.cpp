#include "fleet_plan.h"

#include "stage_plan.h"

namespace qs {
namespace {

constexpr double kBalancerWidth = 88;
constexpr double kFiguresWidth = 72;

/// The clients, the balancer with its wires, the servers, and the figures.
QRectF fleetBand(QSizeF size, const TokenSize &token, std::size_t index)
{
    constexpr double kSide = 20;
    constexpr double kTop = 10 + StagePlan::kHeadingHeight;
    const double middle = kBalancerWidth + 2 * (token.width + 22);
    const double each = (size.width() - 2 * kSide - middle - kFiguresWidth - 16) / 2;
    const std::array lefts{0.0, each, each + middle, 2 * each + middle + 16};
    const std::array widths{each, middle, each, kFiguresWidth + 10};
    return {kSide + lefts.at(index), kTop, widths.at(index),
            std::max(140.0, size.height() - kTop - 10)};
}

} // namespace

FleetColumn::FleetColumn(const QRectF &area, std::uint32_t count, double leastCard,
                         double tallestCard)
    : m_area(area), m_count(count)
{
    if (const double each = (area.height() + m_gap) / count; each >= leastCard + m_gap) {
        m_pitch = {area.width() + m_gap, std::min(each, tallestCard + m_gap)};
        m_area.setTop(area.center().y() - (m_pitch.height() * count - m_gap) / 2);
        return;
    }
    constexpr double kLegendHeight = 24;
    constexpr double kLargestSquare = 38;
    const double cardHeight = leastCard + 6;
    const double height = area.height() - cardHeight - kLegendHeight;
    m_columns = static_cast<std::uint32_t>(std::ceil(area.width() / kLargestSquare));
    const auto rows = [this] { return (m_count + m_columns - 1) / m_columns; };
    while (rows() * area.width() / m_columns > height)
        ++m_columns;
    m_gap = area.width() / m_columns > 5 ? area.width() / m_columns * 0.14 : 0;
    const double side = (area.width() + m_gap) / m_columns;
    m_pitch = {side, std::min(side, height / rows())};
    m_area.setTop(area.top() + (height - rows() * m_pitch.height()) / 2);
    m_legend = {area.left(), m_area.top() + rows() * m_pitch.height(), area.width(), kLegendHeight};
    m_openedCard = {area.left(), m_legend.bottom(), area.width(), cardHeight};
}

QRectF FleetColumn::cell(std::uint32_t index) const
{
    const std::uint32_t row = index / m_columns;
    return {m_area.topLeft() + QPointF(index % m_columns * m_pitch.width(), row * m_pitch.height()),
            m_pitch - QSizeF(m_gap, m_gap)};
}

std::optional<std::uint32_t> FleetColumn::indexAt(QPointF point) const
{
    if (!cells().contains(point))
        return std::nullopt;
    const QPointF within = point - m_area.topLeft();
    const auto column = static_cast<std::uint32_t>(within.x() / m_pitch.width());
    const auto index = static_cast<std::uint32_t>(within.y() / m_pitch.height()) * m_columns
                       + std::min(column, m_columns - 1);
    return index < m_count ? std::optional(index) : std::nullopt;
}

std::uint32_t FleetColumn::wires() const
{
    constexpr std::uint32_t kMaxOfAStrip = 6;
    const std::uint32_t rows = (m_count + m_columns - 1) / m_columns;
    return isHeatStrip() ? std::min(rows, kMaxOfAStrip) : rows;
}

std::uint32_t FleetColumn::wireOf(std::uint32_t index) const
{
    return index / m_columns * wires() / ((m_count + m_columns - 1) / m_columns);
}

double FleetColumn::wireY(std::uint32_t wire) const
{
    return cells().top() + (cells().height() + m_gap) * (wire + 0.5) / wires() - m_gap / 2;
}

std::vector<std::pair<std::uint32_t, QRectF>>
FleetColumn::cards(std::optional<std::uint32_t> opened) const
{
    std::vector<std::pair<std::uint32_t, QRectF>> found;
    for (std::uint32_t index = 0; !isHeatStrip() && index < m_count; ++index)
        found.emplace_back(index, cell(index));
    if (isHeatStrip() && opened && *opened < m_count)
        found.emplace_back(*opened, m_openedCard);
    return found;
}

bool hasDefenceLine(const Scenario &scenario)
{
    return scenario.client.breaker.isOn() || scenario.client.retry.budget.isOn();
}

FleetPlan::FleetPlan(const Trace &trace, QSizeF size)
    : token(27, trace.roster().size()), clients(fleetBand(size, token, 0), trace.roster().clients(),
                                                hasDefenceLine(trace.scenario()) ? 72 : 54, 230),
      servers(fleetBand(size, token, 2), trace.roster().servers(), 42, 84),
      figures(fleetBand(size, token, 3))
{
    const QPointF hub = fleetBand(size, token, 1).center();
    balancer = {hub.x() - kBalancerWidth / 2, hub.y() - 62, kBalancerWidth, 124};
}

} // namespace qs
