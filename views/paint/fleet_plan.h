#pragma once

#include "token.h"
#include "trace.h"

namespace qs {

/// Where the clients lie, or the servers. A few are cards. Many are the squares of a heat strip,
/// over a legend and the card of the one that is opened.
class FleetColumn
{
public:
    FleetColumn(const QRectF &area, std::uint32_t count, double leastCard, double tallestCard);

    const QRectF &area() const { return m_area; }
    std::uint32_t count() const { return m_count; }
    bool isHeatStrip() const { return !m_legend.isNull(); }
    /// Its card, or its square.
    QRectF cell(std::uint32_t index) const;
    std::optional<std::uint32_t> indexAt(QPointF point) const;
    /// Each card has a wire, and the rows of a heat strip share a few.
    std::uint32_t wires() const;
    std::uint32_t wireOf(std::uint32_t index) const;
    double wireY(std::uint32_t wire) const;
    const QRectF &legend() const { return m_legend; }
    const QRectF &openedCard() const { return m_openedCard; }
    /// All cards, or all squares.
    QRectF cells() const
    {
        return cell(0) | cell(std::min(m_columns, m_count) - 1) | cell(m_count - 1);
    }

    /// The cards to draw, each with its index.
    std::vector<std::pair<std::uint32_t, QRectF>> cards(std::optional<std::uint32_t> opened) const;

private:
    QRectF m_area;
    QRectF m_legend;
    QRectF m_openedCard;
    std::uint32_t m_count;
    std::uint32_t m_columns = 1;
    QSizeF m_pitch;
    double m_gap = 6;
};

/// Where each part of the stage lies when there are several clients or servers.
struct FleetPlan
{
    FleetPlan(const Trace &trace, QSizeF size);

    Opened partAt(QPointF point) const { return {clients.indexAt(point), servers.indexAt(point)}; }

    TokenSize token;
    FleetColumn clients;
    FleetColumn servers;
    QRectF balancer; ///< The wire runs through its middle.
    QRectF figures;
};

/// Whether a client's card needs a line for its breaker or its budget.
bool hasDefenceLine(const Scenario &scenario);

} // namespace qs
