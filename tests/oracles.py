"""The papers' equations, one item at a time on dense matrices. They share no code with the models."""

import torch


def leaky(x):
    return torch.where(x > 0, x, 0.2 * x)


def unit(x):
    return x / x.norm() if x.norm() > 0 else x


def softmax(x):
    return x.exp() / x.exp().sum()


def adjacency(baskets, threshold):
    """RaMen section 3.1.3; BunCa Eq. 3-4."""
    counts = baskets.T @ baskets
    return (counts >= threshold) & ~torch.eye(len(counts), dtype=torch.bool)


def graph_attention(layer, items, linked, read=lambda x: x):
    """RaMen Eq. 5 and the sum of Eq. 6; BunCa Eq. 5-7. Returns the sums and A, where A[i, j] is j -> i."""
    count = len(items)
    scores = torch.stack(
        [
            layer.context @ leaky(layer.source @ read(items[j]) + layer.target @ read(items[i]) + layer.bias)
            for i in range(count)
            for j in range(count)
        ]
    ).reshape(count, count)
    masked = scores.exp() * linked
    weights = masked / masked.sum(1, keepdim=True).clamp(min=1e-12)
    sums = [sum(weights[i, j] * (layer.source @ items[j]) for j in range(count)) for i in range(count)]
    return torch.stack(sums), weights


def mpcnet(model, bundles, threshold):
    """BunCa Eq. 3-8. Returns the enhanced items and each prospect's A."""
    linked = adjacency(bundles, threshold)
    sums, weights = zip(
        *(graph_attention(one, model.ids, linked, unit) for one in model.prospects.each), strict=True
    )
    alpha = model.config.alpha
    return alpha * sum(sums) / len(sums) + (1 - alpha) * model.ids, weights


def self_attention(encoder, tokens, layers):
    """RaMen Eq. 3 and 4, then mean pooling."""
    for _ in range(layers):
        scores = (tokens @ encoder.key) @ (tokens @ encoder.query).T / tokens.shape[1] ** 0.5
        tokens = torch.stack([softmax(row) for row in scores]) @ tokens
    return tokens.mean(0)


def info_nce(first, second, tau):
    """RaMen Eq. 13."""
    rows = [softmax(torch.stack([unit(one) @ unit(other) / tau for other in second])) for one in first]
    return sum(-row[at].log() for at, row in enumerate(rows)) / len(rows)


def ramen(model, features, history, bundles, noise=None):
    """RaMen Eq. 1-17 for the rows of `bundles`. `noise` maps a number of rows to each modality's theta."""
    config = model.config
    count = history.shape[1]
    members = [row.nonzero()[:, 0] for row in bundles]

    mu = {}  # Eq. 1
    for modality, vectors in features.items():
        linear = [layer.weight for layer in model.projections.each[modality].mlp if hasattr(layer, "weight")]
        mu[modality] = vectors @ linear[0].T
        for weight in linear[1:]:
            mu[modality] = mu[modality].clamp(min=0) @ weight.T

    p_items = []
    for i in range(count):
        content = model.fusion @ torch.cat([one[i] for one in mu.values()])  # Eq. 2
        rho = torch.stack([unit(content), unit(model.ids[i])])
        p_items.append(self_attention(model.item_encoder, rho, config.item_layers))  # Eq. 3
    p_items = torch.stack(p_items)
    standard = (p_items - p_items.mean(1, keepdim=True)) / (
        p_items.var(1, correction=0, keepdim=True) + 1e-5
    ).sqrt()
    p_bundles = torch.stack(
        [self_attention(model.bundle_encoder, standard[rows], config.bundle_layers) for rows in members]
    )

    linked = adjacency(history, config.min_count)
    ids = model.graph_ids if config.separate_graph_ids else model.ids
    s, layers, alphas = ids, [], []
    for context in model.contexts:  # Eq. 5-6
        sums, weights = zip(*(graph_attention(head, s, linked) for head in context.each), strict=True)
        s = sum(sums) / config.heads
        layers.append(s)
        alphas.append(sum(weights) / config.heads)
    c_items = config.beta * sum(layers) / config.graph_layers + (1 - config.beta) * ids
    c_bundles = torch.stack([c_items[rows].mean(0) for rows in members])

    g_items = config.gamma * p_items + (1 - config.gamma) * c_items  # Eq. 7
    g_bundles = config.gamma * p_bundles + (1 - config.gamma) * c_bundles  # Eq. 8

    def gumbel_softmax(dependency):  # Eq. 10
        if noise:
            theta = noise[len(dependency)]
            dependency = theta.log() - (1 - theta).log() + dependency
        return torch.stack([softmax(row / config.membership_temperature) for row in dependency])

    phi_items, phi_bundles, memberships = 0, 0, {}
    for modality in features:
        f_items = mu[modality] @ model.hyperedges[modality].T  # Eq. 9
        of_items, of_bundles = memberships[modality] = (
            gumbel_softmax(f_items),
            gumbel_softmax(bundles @ f_items),
        )
        items = c_items
        for _ in range(config.hypergraph_layers):  # Eq. 11
            items, last = (of_items @ of_items.T) @ items, (of_bundles @ of_items.T) @ items
        phi_items, phi_bundles = phi_items + items, phi_bundles + last
    phi_items, phi_bundles = (
        torch.stack([unit(row) for row in phi]) for phi in (phi_items, phi_bundles)
    )  # Eq. 12

    batch = bundles.any(0)
    item_loss = info_nce(g_items[batch], phi_items[batch], config.contrast_temperature)  # Eq. 13
    bundle_loss = info_nce(g_bundles, phi_bundles, config.contrast_temperature)
    scores = g_bundles @ g_items.T + phi_bundles @ phi_items.T  # Eq. 15
    likelihood = sum(
        -softmax(row)[rows].log().mean() for row, rows in zip(scores, members, strict=True)
    )  # Eq. 16
    loss = (
        likelihood / len(members) + config.item_contrast * item_loss + config.bundle_contrast * bundle_loss
    )  # Eq. 14, 17
    return {"scores": scores, "loss": loss, "alphas": alphas, "memberships": memberships}
