"""The papers' equations, one item at a time on dense matrices. They share no code with the models."""

import math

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


def light_gcn(linked, first, second, layers, unit_layers=True):
    """BunCa Eq. 1-2, node by node. `linked` is the square adjacency of both kinds of node."""
    layer = total = torch.cat([first, second])
    degrees = linked.sum(1)
    for _ in range(layers):
        layer = torch.stack(
            [
                sum((layer[w] / (degrees[v] * degrees[w]).sqrt() for w in row.nonzero()[:, 0]), 0 * layer[v])
                for v, row in enumerate(linked)
            ]
        )
        total = total + (torch.stack([unit(row) for row in layer]) if unit_layers else layer)
    total = total if unit_layers else total / (layers + 1)
    return total[: len(first)], total[len(first) :]


def bipartite(across, left=None, right=None):
    rows, columns = across.shape
    linked = across.new_zeros(rows + columns, rows + columns)
    linked[:rows, rows:], linked[rows:, :rows] = across, across.T
    if left is not None:
        linked[:rows, :rows], linked[rows:, rows:] = left, right
    return linked


def pooled(membership, items):
    """BunCa Eq. 9-10."""
    return membership @ items / membership.sum(1, keepdim=True).clamp(min=1)


def bpr(scores, triples):
    """BunCa Eq. 18, as a mean."""
    terms = [
        -torch.sigmoid(scores[u, b] - scores[u, other]).log() for u, b, *others in triples for other in others
    ]
    return sum(terms) / len(terms)


def crosscbr(model, x, y, z, triples):
    config = model.config
    bundle_u, bundle_b = light_gcn(bipartite(x), model.users, model.bundles, config.layers)
    item_u, items = light_gcn(bipartite(y), model.users, model.items, config.layers)
    item_b = pooled(z, items)
    scores = bundle_u @ bundle_b.T + item_u @ item_b.T
    u, b = (list({triple[at] for triple in triples}) for at in (0, 1))
    tau = config.contrast_temperature
    contrast = (info_nce(item_u[u], bundle_u[u], tau) + info_nce(item_b[b], bundle_b[b], tau)) / 2
    return {"scores": scores, "loss": bpr(scores, triples) + config.contrast * contrast}


def bunca(model, x, y, z, triples):
    """BunCa Eq. 1-19. x, y and z are the user-bundle, user-item and bundle-item matrices."""
    config = model.config
    peers = (
        (adjacency(x.T, config.user_min_count), adjacency(x, config.bundle_min_count))
        if config.peer_edges is not False
        else ()
    )
    sv_u, sv_b = light_gcn(bipartite(x, *peers), model.users, model.bundles, config.layers)  # Eq. 1-2

    read = unit if config.scorer == "learning" else lambda t: t
    enhanced, weights = {}, {}
    for name, baskets, threshold in (("up", y, config.up_min_count), ("bc", z, config.bc_min_count)):
        linked = adjacency(baskets, threshold)  # Eq. 3-4
        sums, weights[name.upper()] = zip(
            *(graph_attention(one, model.items, linked, read) for one in model.mpcnets[name].each),
            strict=True,
        )  # Eq. 5-7
        if (matrix := getattr(config, f"{name}_matrix")) != "learned":
            ones = linked.to(model.items)
            scales = torch.diag(ones.sum(1).clamp(min=1) ** -0.5)
            fixed = ones if matrix == "symmetric" else scales @ ones @ scales
            sums = [fixed @ model.items @ one.source.T for one in model.mpcnets[name].each]
        if matrix != "learned" or config.views == "cohesive" or config.beta == {"up": 1, "bc": 0}[name]:
            del weights[name.upper()]
        enhanced[name] = config.alpha * sum(sums) / len(sums) + (1 - config.alpha) * model.items  # Eq. 8
    up_u, up_i = light_gcn(bipartite(y), model.users, enhanced["up"], config.layers)
    bc_b, bc_i = light_gcn(bipartite(z), model.bundles, enhanced["bc"], config.layers)
    up_b, bc_u = pooled(z, up_i), pooled(y, bc_i)  # Eq. 9-10
    beta, mu, tau = config.beta, config.mu, config.contrast_temperature
    rv_u, rv_b = beta * bc_u + (1 - beta) * up_u, beta * bc_b + (1 - beta) * up_b  # Eq. 11
    if config.views == "cohesive":
        rv_u, rv_b, up_u, bc_u = (0 * one for one in (rv_u, rv_b, up_u, bc_u))
    if config.views == "coherent":
        sv_u, sv_b = 0 * sv_u, 0 * sv_b

    def concrete(fused):  # Eq. 14
        sums = [sum((unit(one) @ unit(other) / tau).exp() for other in fused) for one in fused]
        return sum(-(math.exp(1 / tau) / total).log() for total in sums) / len(fused)

    u, b = (list({triple[at] for triple in triples}) for at in (0, 1))
    dc = (info_nce(sv_u[u], rv_u[u], tau) + info_nce(sv_b[b], rv_b[b], tau)) / 2  # Eq. 12
    cc = (concrete((rv_u + sv_u)[u]) + concrete((rv_b + sv_b)[b])) / 2  # Eq. 13
    contrast = config.gamma * (dc if config.views == "both" else 0) + (1 - config.gamma) * cc  # Eq. 15
    scores = torch.cat([mu * sv_u, rv_u], 1) @ torch.cat([mu * sv_b, rv_b], 1).T  # Eq. 16-17
    return {
        "scores": scores,
        "loss": bpr(scores, triples) + config.contrast * contrast,  # Eq. 19
        "weights": weights,
        "parts": {
            "Cohesive": (mu * sv_u) @ (mu * sv_b).T,
            "UP": ((1 - beta) * up_u) @ ((1 - beta) * up_b).T,
            "BC": (beta * bc_u) @ (beta * bc_b).T,
        },
    }


def ease(x, penalty):
    """Each bundle's ridge regression on all the others, solved one by one."""
    count = x.shape[1]
    weights = x.new_zeros(count, count)
    for bundle in range(count):
        others = torch.arange(count) != bundle
        gram = x[:, others].T @ x[:, others] + penalty * torch.eye(count - 1)
        weights[others, bundle] = torch.linalg.solve(gram, x[:, others].T @ x[:, bundle])
    return x @ weights
